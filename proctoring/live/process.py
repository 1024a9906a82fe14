"""The parts that all of a web process's sockets share."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from channels.layers import get_channel_layer

from proctoring.live import tasks
from proctoring.live.batcher import BATCH_SECONDS, Batcher
from proctoring.live.check_queue import CheckQueue
from proctoring.live.courier import Courier
from proctoring.live.inbox import Inbox
from proctoring.live.leases import RENEW_SECONDS, Leases
from proctoring.live.recorder import Recorder
from proctoring.live.task_client import TaskClient
from proctoring.workflows import notifications

log = logging.getLogger(__name__)

ADMIT_SECONDS = 0.25
HEARTBEAT_SECONDS = 5


class Process:
    def __init__(self, channel: str) -> None:
        self.inbox = Inbox(channel)
        self.courier = Courier(self.inbox.written)
        self.batcher = Batcher(
            TaskClient(self.inbox, tasks.judge_frames, timeout_seconds=10),
            urgent=TaskClient(self.inbox, tasks.judge_frames, timeout_seconds=10, queue="checks"),
        )
        self.checks = TaskClient(self.inbox, tasks.judge_capture, timeout_seconds=20)
        self.check_queue = CheckQueue(self.checks)
        self.late = TaskClient(self.inbox, tasks.judge_late_frames, timeout_seconds=20)
        self.one_late_batch = asyncio.Lock()
        self.leases = Leases()
        self.recorder = Recorder()
        self._tasks: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


current: Process


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    global current
    current = Process(await get_channel_layer().new_channel())
    notifications.send_from(asyncio.get_running_loop())
    jobs = {
        current.inbox.listen: 1.0,
        current.inbox.join: HEARTBEAT_SECONDS,
        current.courier.tick: 0.1,
        current.recorder.save: HEARTBEAT_SECONDS,
        current.recorder.notice_stall: 1.0,
        current.batcher.tick: BATCH_SECONDS,
        current.leases.tick: RENEW_SECONDS,
        current.check_queue.tick: ADMIT_SECONDS,
    }
    loops = [asyncio.create_task(_repeat(job, pause)) for job, pause in jobs.items()]
    try:
        yield
    finally:
        for loop in loops:
            loop.cancel()
        current.recorder.take_blame()
        await _try(current.recorder.save)
        notifications.send_from(None)


async def _repeat(job: Callable[[], Awaitable[None]], pause_seconds: float) -> None:
    while True:
        await _try(job)
        await asyncio.sleep(pause_seconds)


async def _try(job: Callable[[], Awaitable[None]]) -> None:
    try:
        await job()
    except Exception as error:
        log.warning("%s failed: %r", job.__qualname__, error)
