"""Long honest sittings: a person's frames reordered, with fresh noise and motion, covers and changing light."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import enrol_from_images
from proctoring.recognition.pipeline.replay import sit
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import LIVE_SIZE, reduced
from tests.kit.webcam import Dice, cover, expose, place, pose, side_light

# Activity: its odds, and its shortest and longest spell in seconds
ACTIVITIES = {"reading": (0.4, 20, 120), "writing": (0.25, 10, 60), "away": (0.15, 3, 12), "covered": (0.2, 5, 60)}
GAINS = (1, 1, 1, 1.3, 0.6, 0.3)


@dataclass(frozen=True)
class Sitter:
    name: str
    enrolment: list[np.ndarray]
    stills: dict[str, list[np.ndarray]]  # by activity


def posed(person: Path, dice: Dice) -> Sitter:
    def stills(series: int, tilts: tuple[int, ...], pans: tuple[int, ...]) -> list[np.ndarray]:
        return [place(pose(person, series, tilt, pan), dice) for tilt in tilts for pan in pans]

    near = (0, 15, -15)
    by_activity = {
        "reading": stills(2, near, near),
        "writing": stills(2, (-30, -60), (-30, *near, 30)) + stills(2, (-90,), (0,)),
        "away": stills(2, (0, 30, 60), (-90, -60, -45, 45, 60, 90)),
    }
    enrolment = stills(1, (0,), (0, -30, 30)) + stills(1, (30, -30), (0,))
    return Sitter(f"Pointing'04 {person.name}", enrolment, by_activity)


def footage(engine: Engine, sitter: Sitter, dice: Dice) -> Iterator[np.ndarray]:
    stills = {name: [reduced(still, LIVE_SIZE) for still in some] for name, some in sitter.stills.items()}
    activity, gain, sideways = "reading", 1.0, False
    while True:
        choice, spell = stills.get(activity, stills["reading"]), int(dice.integers(1 << 32))
        for second in range(dice.integers(*ACTIVITIES[activity][1:], endpoint=True)):
            if second == 0 or dice.random() < 0.2:
                scene = _scene(engine, choice[dice.integers(len(choice))], activity == "covered", sideways, spell)
            yield _filmed(scene, gain, dice)
        activity = str(dice.choice(list(ACTIVITIES), p=[odds for odds, *_ in ACTIVITIES.values()]))
        if dice.random() < 0.2:
            gain, sideways = dice.choice(GAINS), dice.random() < 0.2


def _scene(engine: Engine, still: np.ndarray, covered: bool, sideways: bool, spell: int) -> np.ndarray:
    """Through one spell, the hand and the lamp stay the same."""
    same = np.random.default_rng(spell)
    for face in engine.scan(still)[:1] if covered or sideways else ():
        still = cover(still, face, "mouth", same) if covered else still
        still = side_light(still, face, same) if sideways else still
    return still


def _filmed(still: np.ndarray, gain: float, dice: Dice) -> np.ndarray:
    width, height = LIVE_SIZE
    move = cv2.getRotationMatrix2D((width / 2, height / 2), dice.uniform(-3, 3), dice.uniform(1, 1.05))
    move[:, 2] += dice.uniform(-4, 4, 2)
    return expose(cv2.warpAffine(still, move, LIVE_SIZE, borderMode=cv2.BORDER_REPLICATE), dice, gain)


def sit_for(engine: Engine, sitter: Sitter, seconds: int, dice: Dice) -> dict:
    enrolment = enrol_from_images(engine, DEFAULT_POLICY, (expose(still, dice) for still in sitter.enrolment))
    sitting = sit(engine, DEFAULT_POLICY, enrolment, islice(footage(engine, sitter, dice), seconds), random.Random(0))
    return {
        "name": sitter.name,
        "confirmed": [sitting.outcomes.count("match"), seconds],
        "mismatched": sitting.outcomes.count("mismatch"),
        "incidents": [[each.kind, each.start, each.end] for each in sitting.findings],
        "doubt": sitting.doubt and sitting.doubt.kind,
    }
