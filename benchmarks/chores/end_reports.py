"""A timed quiz closes: the LMS reports the end of 500 hour-long sittings within one second, to one web process."""

import asyncio
import time
from typing import Any

from benchmarks.pages.timing import cpu_seconds
from lti import claims as names
from lti.signing import key_set
from proctoring.attempts.models import Attempt, Chunk, Heard, Result, Watch
from proctoring.attempts.timeline import moment_of
from proctoring.recognition.judging.state import State
from proctoring.workflows.roster import note_course, note_person
from sameface.loadtest.platform import LoadPlatform
from sameface.loadtest.seeding import register
from sameface.throwaway.databases import Databases
from sameface.throwaway.site import ThrowawaySite

STUDENTS, HOUR, TARGET_SECONDS = 500, 3600, 5


def measure(site: ThrowawaySite, running: Databases) -> dict[str, Any]:
    lms, end = LoadPlatform(site.url), int(time.time())
    platform = register(key_set([lms.signer]))
    exam = note_course(platform, "course").exams.create(lms_id="quiz")
    web, subjects = site.web(), [f"student-{number}" for number in range(STUDENTS)]
    for process in (web, site.worker("--queues", "jobs"), site.beat()):
        process.start()
    lms.report("poll", "")
    for subject in subjects:
        began = {"lms_id": subject, "started_at": moment_of(end - HOUR), "result": Result.RUNNING}
        attempt = exam.attempts.create(person=note_person(platform, subject), number=1, **began)
        sitting = attempt.sittings.create(basis="checked", watched=True, opened_at=attempt.started_at)
        # Frames are heard until the reports come, however long the seeding takes.
        Heard.objects.create(sitting=sitting, start=end - HOUR, end=end + HOUR)
        Chunk.objects.bulk_create(
            Chunk(sitting=sitting, start=at, marks="m" * 300) for at in range(end - HOUR, end, 300)
        )
        Watch.objects.create(sitting=sitting, state=State().to_bytes(), start=end)

    report = {names.MESSAGE_TYPE: "SamefaceReport", "event": "ended", "at": int(time.time())}
    tokens = [lms._sign(subject, attempt_id=subject, **report) for subject in subjects]
    before, sent = cpu_seconds([web.pid]), time.monotonic()
    answers = asyncio.run(_send_all(site.port, tokens))
    spent = cpu_seconds([web.pid]) - before
    while Attempt.objects.filter(ended_at=None).exists() and time.monotonic() < sent + 600:
        time.sleep(0.25)
    late = sum(seconds > TARGET_SECONDS for seconds in answers)
    clear = Attempt.objects.filter(result=Result.CLEAR).count()
    return {
        "past_the_limit": late,
        "slowest_seconds": round(max(answers), 2),
        "web_cpu_seconds": round(spent, 2),
        "seconds_until_every_result": round(time.monotonic() - sent),
        "clear": clear,
        "met": not late and clear == STUDENTS,
    }


async def _send_all(port: int, tokens: list[str]) -> list[float]:
    """Each on a connection of its own, and timed from when it was due."""

    async def send(number: int, token: str) -> float:
        due = began + number / len(tokens)
        await asyncio.sleep(due - time.monotonic())
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        form = f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(token) + 4}\r\n\r\nJWT={token}"
        writer.write(f"POST /lti/reports/ HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{form}".encode())
        answer = await reader.read()
        writer.close()
        assert answer.startswith(b"HTTP/1.1 200"), answer
        return time.monotonic() - due

    began = time.monotonic()
    return await asyncio.gather(*(send(*each) for each in enumerate(tokens)))
