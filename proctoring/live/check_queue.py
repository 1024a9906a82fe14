"""Lets students begin their checks only as fast as the workers keep up, so that a check once begun stays brisk."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from proctoring.live import metrics
from proctoring.live.task_client import TaskClient

ADMITTED_A_TICK = 2
BACKLOG_SECONDS = 0.3
DEAD_SECONDS = 15
"""With no answer for this long, waiting is pointless: everyone is let through, to fail fast and reach the way on."""


class _Waiter(NamedTuple):
    tell_place: Callable[[int], Awaitable[None]]
    practising: bool


class CheckQueue:
    def __init__(self, client: TaskClient) -> None:
        self._client = client
        self._waiting: dict[asyncio.Future[None], _Waiter] = {}
        self._told_at = 0.0
        metrics.CHECK_QUEUE.set_function(self._waiting.__len__)

    async def wait(self, tell_place: Callable[[int], Awaitable[None]], practising: bool) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting[turn] = _Waiter(tell_place, practising)
        try:
            await turn
        finally:
            self._waiting.pop(turn, None)

    async def tick(self) -> None:
        backlog = self._client.backlog_seconds
        admitted = len(self._waiting) if backlog > DEAD_SECONDS else ADMITTED_A_TICK * (backlog < BACKLOG_SECONDS)
        line = sorted(self._waiting.items(), key=lambda each: each[1].practising)
        for turn, _ in line[:admitted]:
            del self._waiting[turn]
            if not turn.done():
                turn.set_result(None)
        if time.monotonic() - self._told_at > 2:
            self._told_at = time.monotonic()
            for place, (_, waiter) in enumerate(line[admitted:], 1):
                await waiter.tell_place(place)
