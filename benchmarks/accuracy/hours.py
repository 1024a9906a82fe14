"""Honest attempts of an hour."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.vision.engines import Engine
from tests.kit.sitters import Sitter, posed, sit_for
from tests.kit.webcam import Dice

ATTEMPTS = 10
SECONDS = 3600


def sitters(engine: Engine, faces: Path, dice: Dice) -> Iterator[Sitter]:
    """Everyone in Pointing'04, then NUAA people, who sit in the take with fewest bystanders."""
    yield from (posed(person, dice) for person in sorted(faces.glob("pointing04/*")))
    for person in sorted(faces.glob("nuaa/*")):
        takes = [[cv2.imread(str(path)) for path in sorted(take.iterdir())] for take in sorted(person.glob("live_*"))]
        if len(takes) > 1:
            takes.sort(key=lambda take: sum(len(engine.scan(frame)) != 1 for frame in take))
            yield Sitter(f"NUAA {person.name}", takes[-1][::16], {"reading": takes[0]})


def measure(engine: Engine, faces: Path) -> list[dict]:
    everyone = islice(sitters(engine, faces, np.random.default_rng(0)), ATTEMPTS)
    return [sit_for(engine, sitter, SECONDS, np.random.default_rng(seed)) for seed, sitter in enumerate(everyone)]
