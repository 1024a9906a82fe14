"""Times the quiz itself."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sameface.loadtest.footage import frame_width
from sameface.loadtest.hall import Hall, sitting
from sameface.loadtest.student import Student

WARM_UP_SECONDS = 8
"""Workers load their engine, and everybody's first frame is recognised at once."""
SETTLE_SECONDS = 3
MEMORY_SAMPLES = 10


@dataclass(frozen=True)
class Figures:
    students: int
    seconds: int
    server_cores: int | None
    cpu_ms_per_student_second: float
    cpu_ms_by_part: dict[str, float]
    p95_verdict_seconds: float | None
    judged_per_second: float
    skipped_share: float
    """Of the students' seconds, whether the frame was dropped or never asked for."""
    least_judged_share: float
    """Of any one student's seconds."""
    clear_share: float
    """Of the attempts, each of which lasts for the time measured."""
    frame_width: int
    upload_mbit_per_student: float
    reconnections: int
    worker_mb: list[int]
    """The largest worker's resident memory, at even steps through the run."""
    web_mb: list[int]


def measure(hall: Hall, students: Sequence[Student], seconds: int) -> Figures:
    with hall.confined() as cores:
        return asyncio.run(_measure(hall, students, seconds, cores))


async def _measure(hall: Hall, students: Sequence[Student], seconds: int, cores: int | None) -> Figures:
    parts = hall.parts()
    memory: dict[str, list[int]] = {"workers": [], "web": []}
    async with sitting(students):
        await asyncio.sleep(WARM_UP_SECONDS)
        started_at, start, cpu_before = int(time.time()), time.monotonic(), hall.cpu_seconds()
        for step in range(1, MEMORY_SAMPLES + 1):
            await asyncio.sleep(start + seconds * step / MEMORY_SAMPLES - time.monotonic())
            for name, samples in memory.items():
                samples.append(round(max(process.memory_info().rss for process in parts[name]) / 1e6))
        end, cpu_after = time.monotonic(), hall.cpu_seconds()
        await asyncio.sleep(SETTLE_SECONDS)
    times = {"started_at": started_at, "at": started_at + seconds}
    await asyncio.gather(*(asyncio.to_thread(hall.platform.report, "ended", it.subject, **times) for it in students))
    [[clear]] = hall.query("SELECT count(*) FROM attempts_attempt WHERE result = 'clear'")

    timed = [[sent for sent in student.sent if start <= sent.at < end] for student in students]
    delays = [[sent.verdict_seconds for sent in own if sent.verdict_seconds is not None] for own in timed]
    all_delays, student_seconds = [delay for own in delays for delay in own], len(students) * (end - start)
    cpu_ms = {name: 1000 * (cpu_after[name] - cpu_before[name]) / student_seconds for name in cpu_after}
    return Figures(
        students=len(students),
        seconds=seconds,
        server_cores=cores,
        cpu_ms_per_student_second=round(sum(cpu_ms.values()), 3),
        cpu_ms_by_part={name: round(ms, 3) for name, ms in cpu_ms.items()},
        p95_verdict_seconds=round(float(np.percentile(all_delays, 95)), 3) if all_delays else None,
        judged_per_second=round(len(all_delays) / (end - start), 1),
        skipped_share=round(max(0, 1 - len(all_delays) / student_seconds), 5),
        least_judged_share=round(min(1, min(map(len, delays)) / seconds), 3),
        clear_share=round(clear / len(students), 3),
        frame_width=frame_width(next(iter(hall.takes.values()))),
        upload_mbit_per_student=round(sum(sent.size for own in timed for sent in own) * 8e-6 / student_seconds, 5),
        reconnections=sum(student.connections - 1 for student in students),
        worker_mb=memory["workers"],
        web_mb=memory["web"],
    )
