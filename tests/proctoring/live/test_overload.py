import asyncio
from collections import deque
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock, patch

import pytest

from proctoring.attempts.models import Sitting
from proctoring.live import process, triage
from proctoring.live.batcher import BATCH_SECONDS, Batcher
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


def a_client(undecided=()):
    def answer(frames):
        return [FrameVerdict(frame.sitting_id, undecided=frame.sitting_id in undecided) for frame in frames]

    return Mock(backlog_seconds=0, unanswered=False, ask=AsyncMock(side_effect=answer))


async def sent_in_a_tick(batcher, *clients):
    for client in clients:
        client.ask.reset_mock()
    await batcher.tick()
    await asyncio.sleep(0)
    return [[frame.sitting_id for call in it.ask.call_args_list for frame in call.args[0]] for it in clients]


def sent_each_tick(seconds_since_last, ticks=1, far_behind=True, clocks_ahead=()):
    """Each sitting had a frame sent that long ago, and its next now arrives. They arrive in this order."""

    async def run(clock):
        batcher = Batcher(client := a_client(), urgent=a_client())

        async def submit(sitting):
            await batcher.submit(Frame(sitting, "", clock() + 60 * (sitting in clocks_ahead), b""), AsyncMock())

        async def tick():
            return (await sent_in_a_tick(batcher, client))[0]

        for sitting, ago in sorted(enumerate(seconds_since_last), key=lambda pair: -pair[1]):
            clock.return_value = 100 - ago
            await submit(sitting)
            await tick()
        clock.return_value, batcher.pace.students = 100, 10_000
        for _ in range(30 if far_behind else 0):
            batcher.pace.tick(backlog_seconds=5)
        for sitting in range(len(seconds_since_last)):
            await submit(sitting)
        return [await tick() for _ in range(ticks)]

    with patch.object(triage, "time") as time:
        return asyncio.run(run(time.monotonic))


@pytest.mark.parametrize("clocks_ahead", [(), (0,)])
def test_at_the_slowest_pace_tracked_frames_go_first_and_the_rest_follow_in_their_order(clocks_ahead):
    first, second = sent_each_tick([10] * 30 + [9] * 40, ticks=2, clocks_ahead=clocks_ahead)
    assert first == [*range(30, 70), *range(24)]
    assert second == [*range(24, 30)]


def test_whoever_has_had_no_frame_sent_for_16_seconds_goes_first_of_all():
    assert sent_each_tick([15] * 50 + [5] * 520 + [16] * 50) == [[*range(570, 620), *range(50, 512)]]


def test_at_any_other_pace_every_frame_goes_at_once():
    assert sent_each_tick([10] * 100 + [5] * 40, far_behind=False) == [[*range(140)]]


def test_while_the_workers_are_behind_a_face_that_may_be_someone_elses_passes_the_line_until_it_is_settled():
    async def run():
        undecided = {1}
        batcher = Batcher(client := a_client(undecided), urgent := a_client(undecided))
        batcher.pace.students = 1000

        async def sent(second):
            for sitting in (0, 1):
                await batcher.submit(Frame(sitting, "", second, b""), AsyncMock())
            return await sent_in_a_tick(batcher, client, urgent)

        assert [await sent(0), await sent(1)] == [[[0, 1], []]] * 2
        client.backlog_seconds = 5
        assert await sent(2) == [[], [1]]
        client.backlog_seconds, urgent.backlog_seconds = 0.5, 0.5
        assert await sent(3) == [[0], []]
        urgent.backlog_seconds = 0
        undecided.clear()
        assert await sent(4) == [[0], [1]]
        undecided.add(1)
        assert await sent(5) == [[0, 1], []]
        urgent.ask.side_effect = [None]
        assert [await sent(6), await sent(7)] == [[[0], [1]], [[0, 1], []]]

    asyncio.run(run())


def test_a_wait_that_we_asked_for_is_ours_even_if_no_frame_follows_it(monkeypatch):
    async def submit(frame, receiver):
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
