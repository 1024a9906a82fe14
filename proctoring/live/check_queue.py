"""Lets students begin their checks only as fast as the workers keep up, so that a check once begun stays brisk."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from proctoring.live import metrics
from proctoring.live.task_client import TaskClient

ADMITTED_A_TICK = 2
BACKLOG_SECONDS = 0.3
DEAD_SECONDS = 15
"""With no answer for this long, waiting is pointless: everyone is let through, to fail fast and reach the way on."""


class CheckQueue:
    def __init__(self, client: TaskClient) -> None:
        self._client = client
        self._waiting: dict[asyncio.Future[None], Callable[[int], Awaitable[None]]] = {}
        self._told_at = 0.0
        metrics.CHECK_QUEUE.set_function(self._waiting.__len__)

    async def wait(self, tell_place: Callable[[int], Awaitable[None]]) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting[turn] = tell_place
        try:
            await turn
        finally:
            self._waiting.pop(turn, None)

    async def tick(self) -> None:
        backlog = self._client.backlog_seconds
        admitted = len(self._waiting) if backlog > DEAD_SECONDS else ADMITTED_A_TICK * (backlog < BACKLOG_SECONDS)
        for turn in list(self._waiting)[:admitted]:
            del self._waiting[turn]
            if not turn.done():
                turn.set_result(None)
        if time.monotonic() - self._told_at > 2:
            self._told_at = time.monotonic()
            for place, tell in enumerate(list(self._waiting.values()), 1):
                await tell(place)
