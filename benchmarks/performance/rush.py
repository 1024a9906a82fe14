"""The start of an exam: everybody launches from one address within two minutes, and does the real check."""

import asyncio
import time
from pathlib import Path
from typing import Any

import numpy as np

from sameface.loadtest.hall import Hall, hall
from sameface.loadtest.student import Student
from tests.kit.posing import Poser, take_of

STUDENTS = 600
ARRIVAL_SECONDS = 120


def measure(faces: Path) -> dict[str, Any]:
    people = sorted((faces / "pointing04").iterdir())
    with hall([take_of(person) for person in people], STUDENTS) as running, running.confined():
        before, began = running.cpu_seconds(), time.monotonic()
        arrivals = asyncio.run(_everyone(running, people))
        cpu_seconds = sum(running.cpu_seconds().values()) - sum(before.values())
    students, launches, waits = zip(*arrivals, strict=True)
    return {
        "students": STUDENTS,
        "seconds_until_all_sat": round(time.monotonic() - began),
        "checks_a_core_minute": round(60 * STUDENTS / cpu_seconds),
        "p95_launch_seconds": round(float(np.percentile(launches, 95)), 2),
        "longest_wait_seconds": round(max(waits)),
        "longest_queue": max((place for student in students for place in student.queue_places), default=0),
        "failed_checks": sum(student.failed_checks for student in students),
        "reconnections": sum(student.connections - 1 for student in students),
    }


async def _everyone(running: Hall, people: list[Path]) -> list[tuple[Student, float, float]]:
    async def arrive(number: int, subject: str) -> tuple[Student, float, float]:
        """A request that fails raises, and ends the benchmark."""
        await asyncio.sleep(ARRIVAL_SECONDS * number / STUDENTS)
        arrived = time.monotonic()
        student = await asyncio.to_thread(running.launch, subject)
        launched = time.monotonic()
        student.poser = Poser(people[number % len(people)], number)
        run = asyncio.create_task(student.run())
        await student.sitting.wait()
        run.cancel()
        return student, launched - arrived, time.monotonic() - arrived

    async with asyncio.timeout(1200):
        return await asyncio.gather(*(arrive(*each) for each in enumerate(running.takes)))
