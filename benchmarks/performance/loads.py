"""The load test at the target, past it, beside an earlier release, and for half an hour."""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from statistics import median
from typing import Any

from sameface.loadtest.footage import Take, play, takes_in
from sameface.loadtest.hall import hall
from sameface.loadtest.measuring import measure

INCIDENTS = "SELECT kind, count(*) FROM attempts_incident GROUP BY kind"
RESULTS = """
    SELECT subject, result, cause, EXISTS (
        SELECT FROM attempts_incident WHERE attempt_id = attempt.id
        AND kind = 'different_person' AND standing = 'counts'
    ) FROM attempts_attempt attempt JOIN people_person person ON person.id = person_id
"""
DATABASE_BYTES = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname LIKE 'attempts%'"
SWAPPING_ONE_IN, SWAP_SECONDS = 11, 20


def hundred(faces: Path) -> dict[str, Any]:
    return _run(faces / "nuaa", 100, 60)


def restless(faces: Path) -> dict[str, Any]:
    with _restless_footage(faces) as folder:
        return _run(folder, 50, 40)


def ladder(faces: Path) -> list[dict[str, Any]]:
    """At a core's capacity, which is the load that would take all of its time, and then past it."""
    capacity = 1000 / _run(faces / "nuaa", 120, 30)["cpu_ms_per_student_second"]
    return [
        _run(faces / "nuaa", round(capacity * times), 90 if times == 2 else 40, swaps=times == 2) | {"times": times}
        for times in (1, 2, 2.5)
    ]


def soak(faces: Path) -> dict[str, Any]:
    return _run(faces / "nuaa", int(os.environ.get("SOAK_STUDENTS", 100)), 1800)


def beside_release(faces: Path) -> dict[str, Any]:
    """Each one's own `loadtest`, in turns. BESIDE names a checkout of the other, in which `make setup` has run."""
    other = Path(os.environ["BESIDE"]).resolve()
    commands = {"now": [sys.executable, "manage.py"], "then": [other / ".venv/bin/python", other / "manage.py"]}

    def cpu_ms(name: str, folder: Path, students: int) -> float:
        options = ["loadtest", "--json", f"--faces={folder}", f"--students={students}", "--seconds=40"]
        cwd = other if name == "then" else None
        output = subprocess.run([*commands[name], *options], cwd=cwd, check=True, stdout=subprocess.PIPE).stdout
        return json.loads(output)["cpu_ms_per_student_second"]

    rounds = range(int(os.environ.get("BESIDE_ROUNDS", 1)))
    with _restless_footage(faces) as moving:
        runs = {
            footage: [{name: cpu_ms(name, folder, students) for name in commands} for _ in rounds]
            for footage, folder, students in (("calm", faces / "nuaa", 100), ("restless", moving, 45))
        }
    return {footage: {name: median(run[name] for run in runs[footage]) for name in commands} for footage in runs}


@contextmanager
def _restless_footage(faces: Path) -> Iterator[Path]:
    """Pointing'04's people, in another pose every second: up to 30° up or down, and 45° to either side."""
    poses = [f"tilt{tilt:+}_pan{pan:+}" for tilt in range(-30, 31, 15) for pan in range(-45, 46, 15)]
    with tempfile.TemporaryDirectory() as folder:
        for person in sorted((faces / "pointing04").iterdir()):
            for series in (1, 2):
                (take := Path(folder, person.name, f"live_{series}")).mkdir(parents=True)
                order = ["tilt+0_pan+0"] * 4 + random.Random(f"{person.name}{series}").sample(poses, len(poses))
                for number, pose in enumerate(order):
                    (take / f"{number:03}.jpg").symlink_to(person / f"series{series}_{pose}.jpg")
        yield Path(folder)


def _run(folder: Path, students: int, seconds: int, swaps: bool = False) -> dict[str, Any]:
    takes = takes_in(folder)
    with hall(takes, students) as running:
        [[empty]] = running.query(DATABASE_BYTES)
        seated = running.seat_everyone(started=False)
        swapping = seated[::SWAPPING_ONE_IN] if swaps else []
        for student in swapping:
            student.frames = _with_swap(student.frames, running.takes[student.subject], takes, student.subject)
        figures = asdict(measure(running, seated, seconds))
        [[full]] = running.query(DATABASE_BYTES)
        results = {subject: rest for subject, *rest in running.query(RESULTS)}
        caught = sum(results.pop(student.subject)[2] for student in swapping)
        endings = [f"{result} {cause}".strip() for result, cause, _ in results.values()]
        return figures | {
            "incidents": dict(running.query(INCIDENTS)),
            "database_growth_bytes": int(full - empty),
            "honest": {ending: endings.count(ending) for ending in sorted({*endings})},
            "honest_called_someone_else": sum(accused for *_, accused in results.values()),
            "swaps": len(swapping),
            "swaps_caught": caught,
        }


def _with_swap(own: Iterator[bytes], take: Take, takes: Sequence[Take], seed: str) -> Iterator[bytes]:
    dice, person = random.Random(seed), take.frames[0].parents[1]
    other = dice.choice([each for each in takes if each.frames[0].parents[1] != person])
    return chain(islice(own, dice.randrange(45, 65)), islice(play(other.frames, 0), SWAP_SECONDS), own)
