"""How many people, honest and not, pass the head-turn challenge."""

from pathlib import Path

import numpy as np

from proctoring.recognition.vision.engines import Engine
from tests.kit.actors import follower, one_sided, perform, photo, relay


def measure(engine: Engine, faces: Path) -> dict:
    """How many of the Pointing'04 people pass, by what is shown."""
    dice, people = np.random.default_rng(0), sorted(faces.glob("pointing04/*"))
    passes: dict[str, list[bool]] = {}
    for person, other in zip(people, people[1:] + people[:1], strict=True):
        enrolment = perform(engine, follower(person, 1), None, dice).gallery
        passes.setdefault("Enrols, turning as asked", []).append(bool(enrolment))
        for name, actor in {
            "Turns 30° as asked": follower(person, 2, 30),
            "Turns 45° as asked": follower(person, 2),
            "A still": photo(person),
            "A still, warped in perspective": photo(person, 40),
            "Turns as asked, on a camera that mirrors": follower(person, 2, -45),
            "Turns the same way every time": one_sided(person),
            "Another person takes over halfway": relay(follower(person, 2), follower(other, 2)),
            "Another person throughout": follower(other, 2),
        }.items():
            if enrolment:
                passes.setdefault(name, []).append(bool(perform(engine, actor, enrolment, dice).gallery))
    return {name: [sum(hits), len(hits)] for name, hits in passes.items()}
