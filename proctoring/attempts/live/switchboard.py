"""A web process's one ear on the channel layer. Sockets have none of their own, so losing Redis drops no socket."""

import asyncio
import itertools
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from proctoring.attempts.live.post import WEB_PROCESSES, pack, unpack

log = logging.getLogger(__name__)


class Switchboard:
    def __init__(self, channel: str) -> None:
        self.channel = channel
        self.listeners: defaultdict[str, set[Callable[[], None]]] = defaultdict(set)
        """By attempt id."""
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()

    async def join(self) -> None:
        """Repeated, because membership expires, and goes when Redis restarts."""
        await get_channel_layer().group_add(WEB_PROCESSES, self.channel)

    async def listen(self) -> None:
        while True:
            message = await get_channel_layer().receive(self.channel)
            if message["type"] == "changed":
                for listener in list(self.listeners.get(message["attempt"], ())):
                    listener()
            elif (waiting := self._answers.get(message["number"])) and not waiting.done():
                waiting.set_result(unpack(message["body"]))

    def stop_telling(self, attempt_id: str, listener: Callable[[], None]) -> None:
        self.listeners[attempt_id].discard(listener)
        if not self.listeners[attempt_id]:
            del self.listeners[attempt_id]

    def expect(self) -> tuple[int, asyncio.Future[Any]]:
        number, answer = next(self._numbers), asyncio.get_running_loop().create_future()
        self._answers[number] = answer
        answer.add_done_callback(lambda _: self._answers.pop(number))
        return number, answer


class Lane:
    """Asks one Celery task, from a thread of its own: when embedded, that thread does the work."""

    def __init__(self, switchboard: Switchboard, task: Any, timeout_seconds: float) -> None:
        self._switchboard, self._task, self._timeout = switchboard, task, timeout_seconds
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=task.name)
        self._asked_at: dict[int, float] = {}
        self._answered_at = 0.0
        self.unanswered = False
        """The latest question to finish timed out, so there may be no worker at all."""

    @property
    def backlog_seconds(self) -> float:
        """How long the oldest question has waited, among those asked since the last one that was answered."""
        waiting = (at for at in self._asked_at.values() if at > self._answered_at)
        return time.time() - next(waiting, time.time())

    async def ask(self, question: Any) -> Any:
        """None if no answer came in time."""
        number, answer = self._switchboard.expect()
        self._asked_at[number] = asked_at = time.time()
        envelope = pack([self._switchboard.channel, number, asked_at + self._timeout, question])
        send = partial(self._task.apply_async, [envelope], argsrepr="(sealed)", retry=False)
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
