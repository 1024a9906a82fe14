"""Asks a Celery task a question, and waits for its answer."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from channels.db import database_sync_to_async

from proctoring.live.envelopes import pack
from proctoring.live.inbox import Inbox

log = logging.getLogger(__name__)


class TaskClient:
    """Asks one Celery task, from a thread of its own: when embedded, that thread does the work."""

    def __init__(self, inbox: Inbox, task: Any, timeout_seconds: float, **routing: str) -> None:
        self._inbox, self._task, self._timeout, self._routing = inbox, task, timeout_seconds, routing
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=task.name)
        self._asked_at: dict[int, float] = {}
        self._answered_at = 0.0
        self.unanswered = False
        """The latest question to finish timed out, so there may be no worker at all."""

    @property
    def backlog_seconds(self) -> float:
        """How long the oldest question has waited, among those asked since the last one that was answered."""
        waiting = (at for at in self._asked_at.values() if at > self._answered_at)
        return (now := time.monotonic()) - next(waiting, now)

    async def ask(self, question: Any) -> Any:
        """None if no answer came in time."""
        number, answer = self._inbox.expect()
        self._asked_at[number] = asked_at = time.monotonic()
        envelope = pack([self._inbox.channel, number, time.time() + self._timeout, question])
        send = partial(self._task.apply_async, [envelope], argsrepr="(sealed)", retry=False, **self._routing)
        try:
            async with asyncio.timeout(self._timeout):
                await database_sync_to_async(send, thread_sensitive=False, executor=self._thread)()
                result = await answer
            self._answered_at = max(self._answered_at, asked_at)
            self.unanswered = False
            return result
        except Exception as error:
            self.unanswered = asked_at > self._answered_at
            log.warning("%s gave no answer: %r", self._task.name, error)
            return None
        finally:
            answer.cancel()
            del self._asked_at[number]
