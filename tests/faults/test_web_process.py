"""A web process stalls and is replaced, the clock is put back, and one student takes all that they can."""

import asyncio
import json
import os
import signal
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed

from proctoring.live.messages import Close
from proctoring.live.shares import MOST_SOCKETS
from sameface.loadtest.hall import hall, sitting
from sameface.throwaway.processes import free_port
from tests import needs
from tests.faults.test_faults import everyone_is_judged
from tests.kit.lines import get_in, line_to
from tests.kit.posing import Poser, take_of
from tests.kit.servers import needs_databases

STALL_SECONDS, STEP_SECONDS, GREEDY_SOCKETS = 6, 60, 15
RECORD = """
import json
from proctoring.attempts.record import timeline_of
print(json.dumps({
    attempt.person.subject: {
        "result": attempt.result,
        "marks": {second: run.mark.name for run in timeline_of(attempt).runs for second in range(run.start, run.end)},
        "incidents": [[i.kind, i.standing] for i in attempt.incidents.all()],
    } for attempt in Attempt.objects.all()
}))
"""


def with_a_clock_set_by(file):
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None) or needs.missing("libfaketime")
    file.write_text("+0")
    return {
        "LD_PRELOAD": str(library),
        "FAKETIME_TIMESTAMP_FILE": str(file),
        "FAKETIME_CACHE_DURATION": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        "NO_FAKE_STAT": "1",
    }


def a_newcomer_gets_in_beside_a_greedy_student(platform):
    """Returns how many of the greedy one's sockets were closed."""
    greedy, honest, closed = platform.launch("greedy"), platform.launch("newcomer"), 0
    noise = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
    large = cv2.imencode(".jpg", noise, [cv2.IMWRITE_JPEG_QUALITY, 15])[1].tobytes()
    with ExitStack() as stack:
        lines = []
        for _ in range(GREEDY_SOCKETS):
            lines.append(stack.enter_context(line_to(greedy)))
            lines[-1].hear("stage")
        for line in lines:
            try:
                line.say("consent", given=True, notice=greedy.notice)
                line.say("begin", flash=False)
                line.hear("prompt")
                for _ in range(5):
                    line.socket.send(large)
            except ConnectionClosed as error:
                closed += error.rcvd.code == Close.TOO_MANY
        with line_to(honest) as line:
            get_in(line, honest)
    return closed


async def exam_day(running, spare_port, students, stand_in, clock):
    """Returns the seconds in which the students could not be heard."""
    started_at = int(time.time())
    async with sitting(students):
        await everyone_is_judged(students, 2)
        closed = await asyncio.to_thread(a_newcomer_gets_in_beside_a_greedy_student, running.platform)
        assert closed == GREEDY_SOCKETS - MOST_SOCKETS
        await everyone_is_judged(students, 1)

        stalled = int(time.time())
        os.kill(running.web.pid, signal.SIGSTOP)
        await asyncio.sleep(STALL_SECONDS)
        os.kill(running.web.pid, signal.SIGCONT)
        await everyone_is_judged(students, 2)

        moved = int(time.time())
        await asyncio.to_thread(running.web.stop)
        await asyncio.sleep(3)
        old, new = f":{running.site.port}", f":{spare_port}"
        running.platform.tool_url = running.platform.tool_url.replace(old, new)
        for student in students:
            student.ticket = replace(student.ticket, socket=student.ticket.socket.replace(old, new))
        await everyone_is_judged(students, 2)

        clock.write_text(f"-{STEP_SECONDS}")
        await everyone_is_judged(students, 2)
        await students[0].go_offline(0)
        await asyncio.to_thread(running.platform.launch, "latecomer")
        students[0].frames.person = students[1].frames.person = stand_in
        await everyone_is_judged(students, 12)
        for student in students:
            await asyncio.to_thread(running.platform.report, "ended", student.subject, started_at=started_at)
    return [*range(stalled, stalled + STALL_SECONDS), *range(moved, moved + 5)]


@pytest.mark.xdist_group("web process")
def test_no_stall_restart_clock_or_greedy_student_counts_against_anyone_or_hides_a_swap(settings, tmp_path):
    needs_databases()
    settings.SAMEFACE_MODELS, clock = needs.model_folder(), tmp_path / "clock"
    *people, stand_in = sorted((needs.shared_faces() / "pointing04").iterdir())[:5]
    with hall([take_of(person) for person in people], 4, **with_a_clock_set_by(clock)) as running:
        (spare := running.site.web(port=(spare_port := free_port()))).start(wait=False)
        students = running.seat_everyone()
        for number, student in enumerate(students):
            student.frames = Poser(people[number], number)
        spare.wait_until_ready()
        ours = asyncio.run(exam_day(running, spare_port, students, stand_in, clock))
        records = json.loads(running.site.run("shell", "-v0", "-c", RECORD))

    for number, record in enumerate(records[student.subject] for student in students):
        assert record["incidents"] == [["different_person", "counts"]] * (number < 2), record
        assert (record["result"] == "flagged") == (number < 2)
        assert not {record["marks"][str(second)] for second in ours} & {"GAP", "LATE"}, record
