import asyncio
from collections import deque
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from proctoring.attempts.models import Sitting
from proctoring.live import process
from proctoring.live.batcher import BATCH_SECONDS, UNTRACKED_A_TICK, Batcher
from proctoring.live.check_queue import CheckQueue
from proctoring.live.frames import Frame, FrameVerdict
from proctoring.live.messages import Close
from proctoring.live.pace import Pace
from proctoring.live.shares import MOST_SOCKETS, share_of
from proctoring.live.watching import Watching


def judged_a_second(pace, students, capacity, ticks):
    """Browsers that wait as they are told, and a worker that judges `capacity` frames a second. Over the later half."""
    pace.students, due, queue, judged = students, [n / students for n in range(students)], deque(), []
    for now in (tick * BATCH_SECONDS for tick in range(ticks)):
        queue.extend((n, at) for n, at in enumerate(due) if at <= now)
        due = [float("inf") if at <= now else at for at in due]
        judged.append(batch := min(len(queue), round(capacity * BATCH_SECONDS)))
        for n, at in (queue.popleft() for _ in range(batch)):
            due[n] = at + pace.next_wait()
        pace.judged += batch
        pace.tick(max(0, now - queue[0][1]) if queue else 0)
    return sum(judged[ticks // 2 :]) / (ticks // 2 * BATCH_SECONDS), len(queue) / capacity


@pytest.mark.parametrize("students", [300, 500, 800])
def test_past_capacity_the_workers_stay_busy_and_near_and_afterwards_the_pace_comes_back(students):
    rate, behind = judged_a_second(pace := Pace(BATCH_SECONDS), students, 200, 300)
    assert rate > 180
    assert behind < 2
    judged_a_second(pace, 100, 200, 50)
    assert {pace.next_wait() for _ in range(100)} == {1}


def sent_each_tick(tracked, ticks, far_behind):
    """`tracked` says of each sitting's frame, in the order that they arrive, whether a match can be carried to it."""

    async def run():
        batcher = Batcher(client := Mock(backlog_seconds=0, unanswered=False, ask=AsyncMock(return_value=[])))
        batcher.pace.students, sent = len(tracked), []
        for _ in range(30 if far_behind else 0):
            batcher.pace.tick(backlog_seconds=5)
        for sitting, is_tracked in enumerate(tracked):
            await batcher.submit(Frame(sitting, "", 1, b""), AsyncMock(), is_tracked)
        for _ in range(ticks):
            await batcher.tick()
            await asyncio.sleep(0)
            sent.append([frame.sitting_id for call in client.ask.call_args_list for frame in call.args[0]])
            client.ask.reset_mock()
        return sent

    return asyncio.run(run())


def test_at_the_slowest_pace_tracked_frames_go_first_and_the_rest_follow_in_their_order():
    lost = UNTRACKED_A_TICK + 6
    first, second = sent_each_tick([False] * lost + [True] * 40, ticks=2, far_behind=True)
    assert first == [*range(lost, lost + 40), *range(UNTRACKED_A_TICK)]
    assert second == [*range(UNTRACKED_A_TICK, lost)]


def test_at_any_other_pace_every_frame_goes_at_once():
    assert sent_each_tick([False] * 100 + [True] * 40, ticks=1, far_behind=False) == [[*range(140)]]


def test_a_frame_is_tracked_until_more_than_8_seconds_were_skipped(monkeypatch):
    async def submit(frame, receiver, is_tracked):
        tracked.append(is_tracked)
        await receiver(frame, FrameVerdict(1))

    batcher, tracked = SimpleNamespace(submit=submit, pace=SimpleNamespace(students=0, next_wait=lambda: 5)), []
    monkeypatch.setattr(process, "current", Mock(batcher=batcher), raising=False)
    watching = Watching(AsyncMock(place=None), Sitting(pk=1))
    for now in (1000.5, 1009.5, 1019.5):
        watching.time = Mock(now=Mock(return_value=now))
        asyncio.run(watching.take(b""))
    assert tracked == [False, True, False]


def test_a_wait_that_we_asked_for_is_ours_even_if_no_frame_follows_it(monkeypatch):
    async def submit(frame, receiver, tracked):
        await receiver(frame, FrameVerdict(1))

    batcher = SimpleNamespace(submit=submit, pace=SimpleNamespace(students=0, next_wait=lambda: 5))
    monkeypatch.setattr(process, "current", current := Mock(batcher=batcher), raising=False)
    watching = Watching(AsyncMock(place=None), Sitting(pk=1))
    asyncio.run(watching.take(b""))
    current.recorder.note.assert_called_with(1, watching.clock.last, watching.clock.last + 5)


def test_exams_are_let_into_the_check_before_practice():
    async def order():
        queue, entered = CheckQueue(SimpleNamespace(backlog_seconds=0)), []

        async def wait(name):
            await queue.wait(lambda place: asyncio.sleep(0), practising=name == "practice")
            entered.append(name)

        async with asyncio.TaskGroup() as group:
            for name in ("practice", "practice", "exam", "exam"):
                group.create_task(wait(name))
            for _ in range(2):
                await asyncio.sleep(0)
                await queue.tick()
        return entered

    assert asyncio.run(order()) == ["exam", "exam", "practice", "practice"]


def test_a_persons_practice_never_closes_their_exam():
    class Socket:
        closed = None

        async def shut(self, code):
            self.closed = code

    share, exam, practice = share_of(1), Socket(), [Socket() for _ in range(MOST_SOCKETS + 1)]
    for socket in (exam, *practice):
        asyncio.run(share.join(socket, is_exam=socket is exam))
    assert [it.closed for it in (exam, *practice)] == [None, *[Close.TOO_MANY] * 2, *[None] * (MOST_SOCKETS - 1)]
