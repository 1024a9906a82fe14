"""Sends messages to web processes and their sockets, through the channel layer, from any thread."""

import asyncio
import logging
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from enum import StrEnum, auto
from functools import lru_cache
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer
from django.db import transaction

log = logging.getLogger(__name__)

WEB_PROCESSES = "web"
"""The group that every web process's inbox is in."""
BOARDS = "boards"
"""The group of those that have a board open."""


class Urgency(StrEnum):
    ROUTINE = auto()
    NEED = auto()
    """Somebody has just come to need staff."""
    MESSAGE = auto()


_loop: asyncio.AbstractEventLoop | None = None
_starting = threading.Lock()


def send_from(loop: asyncio.AbstractEventLoop | None) -> None:
    """A web process names its own loop, because the in-memory layer is not thread-safe."""
    global _loop
    _loop = loop


def send_to_channel(channel: str, message: dict[str, Any]) -> None:
    _dispatch(get_channel_layer().send(channel, message))


def send_to_group(group: str, message: dict[str, Any]) -> None:
    """Sent once the current transaction commits. It may be lost, so it must only hasten what happens anyway."""
    transaction.on_commit(lambda: _dispatch(get_channel_layer().group_send(group, message)))


def tell_boards(exam_id: int, urgency: Urgency = Urgency.ROUTINE) -> None:
    send_to_group(BOARDS, {"type": "board", "exam": exam_id, "urgency": urgency.value})


def tell_couriers() -> None:
    """Has every web process look for new messages to its students."""
    send_to_group(WEB_PROCESSES, {"type": "written"})


def tell_sockets(attempt_id: UUID) -> None:
    """Has every socket of this attempt look up where its student now stands."""
    send_to_group(WEB_PROCESSES, {"type": "changed", "attempt": str(attempt_id)})


def _dispatch(sending: Coroutine[Any, Any, None]) -> None:
    """On one long-lived loop. `async_to_sync` would connect to Redis anew for each message."""
    global _loop
    with _starting:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="notifications", daemon=True).start()
    asyncio.run_coroutine_threadsafe(_in_turn(sending), _loop).add_done_callback(_log_failure)


async def _in_turn(sending: Coroutine[Any, Any, None]) -> None:
    """All at once, a burst would exhaust the connections to Redis."""
    async with _slots(asyncio.get_running_loop()):
        await sending


@lru_cache(maxsize=1)
def _slots(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(20)


def _log_failure(sent: Future[None]) -> None:
    if not sent.cancelled() and sent.exception():
        log.warning("A message to a web process was lost: %r", sent.exception())
