"""People, honest and not, answering the head-turn challenge."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy.staging import Dice, expose, place, pose
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.capture import (
    Capture,
    CaptureStep,
    Prompt,
    Purpose,
    Verdict,
    begin_capture,
    capture_frame,
)
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.images import CAPTURE_SIZE, encode_jpeg

Actor = Callable[[Capture], np.ndarray]  # what is in front of the camera at this step
SECONDS_A_FRAME = 0.5
_still = cache(pose)


def follower(person: Path, series: int, degrees: int = 45) -> Actor:
    poses = {Prompt.LEFT: (0, -degrees), Prompt.RIGHT: (0, degrees), Prompt.UP: (30, 0), Prompt.DOWN: (-30, 0)}
    return lambda capture: _still(person, series, *poses.get(capture.prompt, (0, 0)))


def photo(person: Path, degrees: float = 0) -> Actor:
    """A photo, turned by this much towards each prompt."""

    def show(capture: Capture) -> np.ndarray:
        still = _still(person, 2, 0, 0)
        angle = np.radians(degrees) * {Prompt.LEFT: 1, Prompt.RIGHT: -1}.get(capture.prompt, 0)
        x, y = np.array(still.shape[1::-1]) / 2
        to_centre = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]])
        turn = np.array([[np.cos(angle), 0.25 * np.sin(angle), 0], [0, 1, 0], [np.sin(angle) / (2 * x), 0, 1]])
        matrix = np.linalg.inv(to_centre) @ turn @ to_centre
        return cv2.warpPerspective(still, matrix, still.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    return show


def relay(first: Actor, second: Actor) -> Actor:
    return lambda capture: (first if capture.progress < 0.5 else second)(capture)


def perform(
    engine: Engine, actor: Actor, enrolment: Gallery | None, dice: Dice, gain: float = 1, **allowed: bool
) -> CaptureStep:
    """A check, or with no enrolment yet an enrolment, to its verdict."""
    purpose = Purpose.CHECK if enrolment else Purpose.ENROL
    capture, at = begin_capture(DEFAULT_POLICY, purpose, int(dice.integers(1 << 32)), 0, **allowed), 0.0
    while True:
        at += SECONDS_A_FRAME
        jpeg = encode_jpeg(expose(place(actor(capture), dice), dice, gain), max(CAPTURE_SIZE), 80)
        step = capture_frame(engine, DEFAULT_POLICY, enrolment, capture, jpeg, at)
        if step.verdict is not Verdict.PENDING:
            return step
        capture = Capture.from_bytes(step.capture.to_bytes())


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
            "Turns in the wrong order": follower(person, 2, -45),
            "Another person takes over halfway": relay(follower(person, 2), follower(other, 2)),
            "Another person throughout": follower(other, 2),
        }.items():
            if enrolment:
                passes.setdefault(name, []).append(bool(perform(engine, actor, enrolment, dice).gallery))
    return {name: [sum(hits), len(hits)] for name, hits in passes.items()}
