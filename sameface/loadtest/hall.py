"""A whole throwaway installation, and the students who sit on it."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import psycopg2
from django.conf import settings

from lti.signing import key_set
from sameface.loadtest.footage import Take, play
from sameface.loadtest.platform import LoadPlatform
from sameface.loadtest.student import Student
from sameface.throwaway.databases import Databases, databases
from sameface.throwaway.processes import ServerProcess
from sameface.throwaway.site import ThrowawaySite

CHECK_PICTURES = 4


@dataclass
class Hall:
    site: ThrowawaySite
    databases: Databases
    web: ServerProcess
    workers: list[ServerProcess]
    beat: ServerProcess
    platform: LoadPlatform
    takes: dict[str, Take]
    """By subject."""

    def seat_everyone(self, started: bool = True) -> list[Student]:
        """Real launches, then seeded checks, and the LMS's word that each attempt has `started`."""
        with ThreadPoolExecutor(4) as pool:
            students = list(pool.map(self.launch, self.takes))
            _seed(self.site, "pass_checks")
            list(pool.map(lambda subject: self.platform.report("started", subject), self.takes if started else ()))
        return students

    def launch(self, subject: str) -> Student:
        seed = int(subject.rpartition("-")[2])
        return Student(subject, self.platform.launch(subject), play(self.takes[subject].frames, seed))

    def query(self, sql: str) -> list[Any]:
        with closing(psycopg2.connect(self.databases.database_url)) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            rows: list[Any] = cursor.fetchall()
            return rows

    def parts(self) -> dict[str, list[psutil.Process]]:
        parts = {"web": [self.web], "workers": self.workers, "beat": [self.beat]}
        parts |= {"postgresql": [self.databases.postgres], "redis": [self.databases.redis]}
        return {name: [psutil.Process(process.pid) for process in group] for name, group in parts.items()}

    def cpu_seconds(self) -> dict[str, float]:
        """By part, with the children of each, living or gone."""
        return {name: sum(map(_cpu_seconds, roots)) for name, roots in self.parts().items()}

    @contextmanager
    def confined(self) -> Iterator[int | None]:
        """Gives the servers one core for each worker, and this process the rest. Yields the servers' cores."""
        cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
        if len(cores) <= len(self.workers):
            yield len(cores) or None
            return
        for root in (process for roots in self.parts().values() for process in roots):
            for process in (root, *root.children(recursive=True)):
                with suppress(psutil.NoSuchProcess, ProcessLookupError):
                    for thread in process.threads():
                        os.sched_setaffinity(thread.id, cores[: len(self.workers)])
        os.sched_setaffinity(0, cores[len(self.workers) :])
        try:
            yield len(self.workers)
        finally:
            os.sched_setaffinity(0, cores)


@contextmanager
def hall(takes: Sequence[Take], students: int, workers: int = 1, **env: str) -> Iterator[Hall]:
    engine = {"SAMEFACE_MODELS": str(settings.SAMEFACE_MODELS), "SAMEFACE_ENGINE": settings.SAMEFACE_ENGINE}
    own = {f"student-{number}": takes[number % len(takes)] for number in range(students)}
    with (
        tempfile.TemporaryDirectory(prefix="sameface-load-") as folder,
        databases() as running,
        ThrowawaySite(Path(folder), running.env | engine | env) as site,
    ):
        platform = LoadPlatform(site.url)
        pictures = {s: {"enrolment": take.enrolment, "check": take.frames[:CHECK_PICTURES]} for s, take in own.items()}
        plan = {"keys": key_set([platform.signer]), "students": pictures}
        (site.folder / "plan.json").write_text(json.dumps(plan, default=str))
        _seed(site, "enrol_students")
        built = Hall(site, running, site.web(), [site.worker() for _ in range(workers)], site.beat(), platform, own)
        for process in site.processes:
            process.start(wait=False)
        for process in site.processes:
            process.wait_until_ready()
        yield built


@asynccontextmanager
async def sitting(students: Sequence[Student]) -> AsyncIterator[None]:
    """Everybody is in the quiz when this is entered, and leaves after it."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(student.run()) for student in students]
        async with asyncio.timeout(60 + len(students) / 5):
            for student in students:
                await student.sitting.wait()
        yield
        for task in tasks:
            task.cancel()


def _seed(site: ThrowawaySite, step: str) -> None:
    site.run("shell", "--no-imports", "-c", f"from sameface.loadtest import seeding; seeding.{step}()")


def _cpu_seconds(root: psutil.Process) -> float:
    total = 0.0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total
