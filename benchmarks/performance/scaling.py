"""What a second worker adds: real workers drain a queue of batches in which every frame must be recognised."""

import os
import signal
import time
from itertools import islice
from pathlib import Path
from typing import Any

import redis

from sameface.loadtest.footage import play, takes_in
from sameface.loadtest.hall import Hall, hall

STUDENTS = 120
BATCH_FRAMES = 20
ROUNDS = 8


def measure(faces: Path) -> dict[str, Any]:
    with hall(takes_in(faces / "nuaa"), STUDENTS, workers=2) as running:
        running.seat_everyone()
        rates = [_drain(running, faces, workers, turn) for turn, workers in enumerate((2, 1, 2))]
    return {"one_worker_frames_a_second": rates[1], "two_workers_frames_a_second": rates[2]}


def _drain(running: Hall, faces: Path, workers: int, turn: int) -> float:
    for worker in running.workers:
        os.kill(worker.pid, signal.SIGSTOP)
    enqueue = f"from benchmarks.performance.scaling import enqueue; enqueue({str(faces)!r}, {turn})"
    running.site.run("shell", "--no-imports", "-c", enqueue)
    for worker in running.workers[:workers]:
        os.kill(worker.pid, signal.SIGCONT)
    queue, seen = redis.Redis.from_url(running.databases.redis_url), {}
    while length := queue.llen("frames"):
        seen.setdefault(length, time.monotonic())
        time.sleep(0.02)
    for worker in running.workers:
        os.kill(worker.pid, signal.SIGCONT)
    time.sleep(2)
    (first, began), *_, (last, ended) = list(seen.items())[2:]
    return round((first - last) * BATCH_FRAMES / (ended - began), 1)


def enqueue(faces: str, turn: int) -> None:
    """Runs in the site's settings. Ten seconds between a student's frames leave no match to carry.

    Each turn goes on in the footage where the last one stopped, since frames that come again raise an incident.
    """
    from proctoring.attempts.models import Sitting
    from proctoring.live.envelopes import pack
    from proctoring.live.frames import Frame
    from proctoring.live.tasks import judge_frames

    takes, start = takes_in(Path(faces, "nuaa")), int(time.time()) + turn * ROUNDS * 10
    rows = Sitting.objects.values_list("pk", "attempt", "attempt__person__subject")
    cameras = {pk: play(takes[int(subject.rpartition("-")[2]) % len(takes)].frames, pk) for pk, _, subject in rows}
    cameras = {pk: islice(camera, turn * ROUNDS, None) for pk, camera in cameras.items()}
    frames = (Frame(pk, str(id_), start + 10 * n, next(cameras[pk])) for n in range(ROUNDS) for pk, id_, _ in rows)
    while batch := list(islice(frames, BATCH_FRAMES)):
        judge_frames.delay(pack(["nobody", 0, time.time() + 600, batch]))
