"""People, honest and not, answering the head-turn challenge."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np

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
from proctoring.recognition.vision.images import as_full_frame
from tests.kit.webcam import Dice, expose, place, pose

Actor = Callable[[Capture], np.ndarray]  # what is in front of the camera at this step
Camera = Callable[[np.ndarray], np.ndarray]  # what the camera does to its picture
SECONDS_A_FRAME = 0.5
_still = cache(pose)


def follower(person: Path, series: int, degrees: int = 45) -> Actor:
    poses = {Prompt.LEFT: (0, -degrees), Prompt.RIGHT: (0, degrees), Prompt.UP: (30, 0), Prompt.DOWN: (-30, 0)}
    return lambda capture: _still(person, series, *poses.get(capture.prompt, (0, 0)))


def one_sided(person: Path) -> Actor:
    """Turns to the right, whichever way is asked for."""
    return lambda capture: _still(person, 2, 0, 0 if capture.prompt is Prompt.CENTRE else 45)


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
    engine: Engine,
    actor: Actor,
    enrolment: Gallery | None,
    dice: Dice,
    camera: Camera = np.asarray,
    check: Gallery | None = None,
    **allowed: bool,
) -> CaptureStep:
    """An enrolment, or given one a check, or given that too a second look, to its verdict."""
    purpose = Purpose.SECOND_LOOK if check else Purpose.CHECK if enrolment else Purpose.ENROL
    capture, at = begin_capture(DEFAULT_POLICY, purpose, int(dice.integers(1 << 32)), 0, **allowed), 0.0
    while True:
        at += SECONDS_A_FRAME
        jpeg = as_full_frame(camera(expose(place(actor(capture), dice), dice)))
        step = capture_frame(engine, DEFAULT_POLICY, enrolment, capture, jpeg, at, check)
        if step.verdict is not Verdict.PENDING:
            return step
        capture = Capture.from_bytes(step.capture.to_bytes())
