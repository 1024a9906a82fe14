"""What runs for as long as a web process does."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from celery import current_app
from channels.db import database_sync_to_async
from django.conf import settings

from proctoring.live import process
from sameface.startup import refuse_to_start_if_unready

log = logging.getLogger(__name__)


async def lifespan(scope: Any, receive: Callable[[], Awaitable[Any]], send: Callable[[Any], Awaitable[None]]) -> None:
    await receive()
    try:
        await database_sync_to_async(refuse_to_start_if_unready)()
    except SystemExit as refusal:
        await send({"type": "lifespan.startup.failed", "message": str(refusal)})
        return
    schedule = settings.CELERY_BEAT_SCHEDULE.values() if settings.SAMEFACE_EMBEDDED else []
    if schedule:
        await database_sync_to_async(current_app.loader.import_default_modules)()
    async with process.running():
        timers = [asyncio.create_task(_repeat(job["task"], job["schedule"])) for job in schedule]
        await send({"type": "lifespan.startup.complete"})
        await receive()
        for timer in timers:
            timer.cancel()
    await send({"type": "lifespan.shutdown.complete"})


async def _repeat(task: str, seconds: float) -> None:
    """Stands in for Celery beat when embedded. A daily job must not wait for a demo to run all day."""
    await asyncio.sleep(min(seconds, 60))
    while True:
        try:
            await database_sync_to_async(current_app.tasks[task].apply, thread_sensitive=False)(throw=True)
        except Exception:
            log.exception("The periodic job %s failed", task)
        await asyncio.sleep(seconds)
