"""Gathers the frames of all of a web process's sittings into batches."""

import asyncio
from collections.abc import Awaitable, Callable

from proctoring.live import metrics
from proctoring.live.frames import Frame, FrameVerdict, Raised
from proctoring.live.pace import BACKLOG_SECONDS, Pace
from proctoring.live.task_client import TaskClient
from proctoring.live.triage import Triage

BATCH_FRAMES = 64
"""Large enough to spread a task's cost, and small enough that several workers share a busy moment."""
BATCHES_A_TICK = 8
BATCH_SECONDS = 0.5
"""Each batch has a fixed cost of about one frame's. Waiting longer would put a verdict past one second."""

Receiver = Callable[[Frame, FrameVerdict | None], Awaitable[None]]


class Batcher:
    def __init__(self, client: TaskClient, urgent: TaskClient) -> None:
        """`urgent` reaches the workers without waiting behind what `client` has sent."""
        self._client, self._urgent = client, urgent
        self.pace = Pace(BATCH_SECONDS)
        self._triage = Triage()
        self._waiting: dict[int, tuple[Frame, Receiver]] = {}
        self._in_flight: set[int] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    async def submit(self, frame: Frame, receiver: Receiver) -> None:
        """A frame that replaces a waiting one takes its place in line."""
        replaced = self._waiting.get(frame.sitting_id)
        self._waiting[frame.sitting_id] = frame, receiver
        if replaced and replaced[0].second >= frame.second:
            await replaced[1](replaced[0], FrameVerdict(frame.sitting_id, judged_to=replaced[0].second))
        elif replaced:
            metrics.SKIPPED.inc()
            await replaced[1](replaced[0], None)

    async def tick(self) -> None:
        backlog = self._client.backlog_seconds
        self.pace.tick(0 if self._client.unanswered else backlog)
        ready = [frame for frame, _ in self._waiting.values() if frame.sitting_id not in self._in_flight]
        if self._client.unanswered:
            # With no worker, whatever is sent piles up in Redis. One frame at a time finds out when one is back.
            ready = [] if self._in_flight else ready[:1]
        elif self.pace.slowed:
            undecided, ready = self._triage.split_undecided(ready)
            if not self._urgent.backlog_seconds:  # one batch at a time, so that the others have their turn
                self._send(self._urgent, undecided[:BATCH_FRAMES])
        if backlog <= BACKLOG_SECONDS:  # or frames wait here, where a newer one replaces an older
            ready = self._triage.choose(ready) if self.pace.at_slowest else ready
            self._send(self._client, ready[: BATCHES_A_TICK * BATCH_FRAMES])

    def _send(self, client: TaskClient, frames: list[Frame]) -> None:
        self._triage.note_sent(frames)
        for start in range(0, len(frames), BATCH_FRAMES):
            sittings = [frame.sitting_id for frame in frames[start : start + BATCH_FRAMES]]
            self._in_flight.update(sittings)
            task = asyncio.create_task(self._judge(client, [self._waiting.pop(sitting) for sitting in sittings]))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _judge(self, client: TaskClient, batch: list[tuple[Frame, Receiver]]) -> None:
        answer = await client.ask([frame for frame, _ in batch])
        self._in_flight.difference_update(frame.sitting_id for frame, _ in batch)
        verdicts = {
            row[0]: FrameVerdict(*row)._replace(raised=[Raised(*new) for new in row[3]]) for row in answer or []
        }
        self._triage.note_judged(verdicts.values())
        self.pace.judged += len(verdicts)
        metrics.ERRORS.inc(len(batch) - len(verdicts))
        for frame, receiver in batch:
            await receiver(frame, verdicts.get(frame.sitting_id))
