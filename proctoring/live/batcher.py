"""Gathers the frames of all of a web process's sittings into batches."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import islice
from typing import NamedTuple

from proctoring.live import metrics
from proctoring.live.frames import Frame, FrameVerdict, Raised
from proctoring.live.pace import BACKLOG_SECONDS, Pace
from proctoring.live.task_client import TaskClient

BATCH_FRAMES = 64
"""Large enough to spread a task's cost, and small enough that several workers share a busy moment."""
BATCHES_A_TICK = 8
BATCH_SECONDS = 0.5
"""Each batch has a fixed cost of about one frame's. Waiting longer would put a verdict past one second."""
UNTRACKED_A_TICK = 24
"""At the slowest pace. More would keep the tracked frames waiting until their sitters had to be recognised too."""

Receiver = Callable[[Frame, FrameVerdict | None], Awaitable[None]]


class Waiting(NamedTuple):
    frame: Frame
    receiver: Receiver
    tracked: bool
    """Soon enough after the last one judged for a match to be carried. Any other costs a recognition."""


class Batcher:
    def __init__(self, client: TaskClient) -> None:
        self._client = client
        self.pace = Pace(BATCH_SECONDS)
        self._waiting: dict[int, Waiting] = {}
        self._in_flight: set[int] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    async def submit(self, frame: Frame, receiver: Receiver, tracked: bool) -> None:
        """A replaced frame keeps its place in line, so that sending often gains nobody a turn."""
        replaced = self._waiting.get(frame.sitting_id)
        self._waiting[frame.sitting_id] = Waiting(frame, receiver, tracked)
        if replaced and replaced.frame.second >= frame.second:
            await replaced.receiver(replaced.frame, FrameVerdict(frame.sitting_id, judged_to=replaced.frame.second))
        elif replaced:
            metrics.SKIPPED.inc()
            await replaced.receiver(replaced.frame, None)

    async def tick(self) -> None:
        backlog = self._client.backlog_seconds
        self.pace.tick(0 if self._client.unanswered else backlog)
        if backlog > BACKLOG_SECONDS:
            return  # Frames wait here, where a newer one replaces an older.
        ready = iter(self._ready())
        for _ in range(BATCHES_A_TICK):
            if sittings := list(islice(ready, BATCH_FRAMES)):
                self._in_flight.update(sittings)
                task = asyncio.create_task(self._judge([self._waiting.pop(sitting) for sitting in sittings]))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    def _ready(self) -> list[int]:
        ready = [sitting for sitting in self._waiting if sitting not in self._in_flight]
        if self._client.unanswered:
            # With no worker, whatever is sent piles up in Redis. One frame at a time finds out when one is back.
            return [] if self._in_flight else ready[:1]
        if not self.pace.at_slowest:
            return ready
        tracked = [sitting for sitting in ready if self._waiting[sitting].tracked]
        untracked = [sitting for sitting in ready if not self._waiting[sitting].tracked]
        return tracked + untracked[:UNTRACKED_A_TICK]

    async def _judge(self, batch: list[Waiting]) -> None:
        answer = await self._client.ask([each.frame for each in batch])
        self._in_flight.difference_update(each.frame.sitting_id for each in batch)
        verdicts = {
            row[0]: FrameVerdict(*row)._replace(raised=[Raised(*new) for new in row[3]]) for row in answer or []
        }
        self.pace.judged += len(verdicts)
        metrics.ERRORS.inc(len(batch) - len(verdicts))
        for frame, receiver, _ in batch:
            await receiver(frame, verdicts.get(frame.sitting_id))
