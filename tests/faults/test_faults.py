"""Parts of a real installation fail while students sit. SAMEFACE_TEST_FAULTS=full runs it longer and with more."""

import asyncio
import json
import os
import resource
import time

import pytest

from proctoring.live.pace import MOST_SECONDS
from sameface.loadtest.hall import hall, sitting
from tests import needs
from tests.kit.posing import Poser, take_of
from tests.kit.servers import needs_databases

FULL = os.environ.get("SAMEFACE_TEST_FAULTS") == "full"
STUDENTS, DOWN_SECONDS, OFFLINE_SECONDS = (60, 75, 30) if FULL else (10, 2, 8)
PATIENCE_SECONDS = 180

RECORD = """
import json
from proctoring.attempts.record import timeline_of
print(json.dumps({
    attempt.person.subject: {
        "result": attempt.result,
        "seconds": {mark.name: count for mark, count in timeline_of(attempt).totals().items()},
        "written": sum(len("".join(c.marks.split())) for c in Chunk.objects.filter(sitting__attempt=attempt)),
        "incidents": [[i.kind, i.evidence.filter(moment="at").exists()] for i in attempt.incidents.all()],
        "sittings": attempt.sittings.count(),
    } for attempt in Attempt.objects.all()
}))
"""


async def restart(process, how):
    await asyncio.to_thread(how)
    await asyncio.sleep(DOWN_SECONDS)
    await asyncio.to_thread(process.start)


async def fill_the_store(running):
    """No file can grow, as on a full disk."""
    pids, unlimited = [process.pid for process in (running.web, *running.workers)], resource.RLIM_INFINITY
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, unlimited))
    await asyncio.sleep(max(8, DOWN_SECONDS))
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))


async def everyone_is_judged(students, frames):
    since = time.monotonic()
    async with asyncio.timeout(PATIENCE_SECONDS):
        while any(sum(s.at > since and s.verdict_seconds is not None for s in each.sent) < frames for each in students):
            await asyncio.sleep(0.25)


async def exam_day(running, students, stand_in):
    postgres, redis, [worker] = running.databases.postgres, running.databases.redis, running.workers
    faults = {
        "full store": lambda: fill_the_store(running),
        "worker": lambda: restart(worker, worker.kill),
        "web": lambda: restart(running.web, running.web.kill),
        "redis": lambda: restart(redis, redis.kill),
        "postgresql": lambda: restart(postgres, postgres.stop),
        "network": lambda: asyncio.gather(*(student.go_offline(OFFLINE_SECONDS) for student in students)),
    }
    async with sitting(students):
        await everyone_is_judged(students, 3)
        for swapper, (name, fault) in zip(students, faults.items(), strict=False):
            swapper.frames.person = stand_in
            await fault()
            mended = time.monotonic()
            await everyone_is_judged(students, 1)
            print(f"{name}: everybody was judged again after {time.monotonic() - mended:.1f} s")
        await everyone_is_judged(students, 10)
        await asyncio.gather(*(asyncio.to_thread(running.platform.report, "ended", s.subject) for s in students))
    return {student.subject for student in students[: len(faults)]}


@pytest.mark.xdist_group("faults")
def test_every_attempt_outlives_each_fault_and_every_swap_is_caught_once(settings):
    needs_databases()
    if not hasattr(resource, "prlimit"):
        needs.missing("Linux, to limit another process's files")
    settings.SAMEFACE_MODELS = needs.model_folder()
    *people, stand_in = sorted((needs.shared_faces() / "pointing04").iterdir())
    with hall([take_of(person) for person in people], STUDENTS) as running:
        students = running.seat_everyone()
        for number, student in enumerate(students):
            student.frames = Poser(people[number % len(people)], number)
        swappers = asyncio.run(exam_day(running, students, stand_in))
        records = json.loads(running.site.run("shell", "-v0", "-c", RECORD))

    for student in students:
        record = records[student.subject]
        assert record["incidents"] == [["different_person", True]] * (student.subject in swappers), student.subject
        assert (record["result"] == "flagged") == (student.subject in swappers)
        assert record["sittings"] == 1
        acknowledged = sum(sent.verdict_seconds is not None for sent in student.sent)
        assert acknowledged <= record["written"] <= len(student.sent) * MOST_SECONDS
        assert record["seconds"]["ERROR"] > 0
