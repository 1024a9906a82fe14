"""The steps of an enrolment or a check, and how far a student has come through them."""

import random
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from proctoring.recognition.judging.gallery import View
from proctoring.recognition.judging.packing import pack, unpack
from proctoring.recognition.judging.policy import Policy

FORMAT = 1


class Purpose(StrEnum):
    ENROL = "enrol"
    CHECK = "check"


class Prompt(StrEnum):
    """Left and right are the student's own. Frames are not mirrored, so their left is the image's right."""

    CENTRE = "centre"
    LEFT = "left"
    RIGHT = "right"
    UP = "up"
    DOWN = "down"


class Screen(StrEnum):
    NORMAL = "normal"
    DARK = "dark"
    BRIGHT = "bright"


class Verdict(StrEnum):
    PENDING = "pending"
    PASSED = "passed"
    FAILED = "failed"


class Refusal(StrEnum):
    NO_FACE = "no_face"
    SEVERAL_FACES = "several_faces"
    TOO_DARK = "too_dark"
    TOO_BRIGHT = "too_bright"
    TOO_FAR = "too_far"
    TOO_CLOSE = "too_close"
    BLURRED = "blurred"
    UNCOVER_FACE = "uncover_face"
    TIMED_OUT = "timed_out"
    WRONG_TURN = "wrong_turn"
    NOT_LIVE = "not_live"
    NOT_RECOGNISED = "not_recognised"
    PERSON_CHANGED = "person_changed"


class Task(StrEnum):
    """One step. A view is kept at each but `RETURN` and the two of the flash."""

    FACE = "face"
    RETURN = "return"
    LEFT = "left"
    RIGHT = "right"
    UP = "up"
    DOWN = "down"
    DARK = "dark"
    BRIGHT = "bright"


@dataclass
class Capture:
    purpose: Purpose
    tasks: tuple[Task, ...]
    spare_turn: Task | None  # asked for as well if the flash suggests a flat picture
    covered: bool
    last_at_ms: int
    done: int = 0
    refusal: Refusal | None = None
    # Within the present task
    waited: float = 0  # seconds of the student's own time
    held: int = 0  # frames in a row that did as asked
    next_try: float = 0
    # Over the whole capture
    centre_yaw: float = 0  # when the student last faced the camera
    failed_tries: int = 0
    wrong_turns: int = 0
    views: tuple[View, ...] = ()
    front: bytes = b""  # relief chips
    unlit: bytes = b""
    flat_flash: bool = False
    liveness: float | None = None  # the best so far
    best_portrait: float = 0

    @property
    def task(self) -> Task:
        return self.tasks[min(self.done, len(self.tasks) - 1)]

    @property
    def verdict(self) -> Verdict:
        if self.refusal:
            return Verdict.FAILED
        return Verdict.PASSED if self.done == len(self.tasks) else Verdict.PENDING

    @property
    def prompt(self) -> Prompt:
        return Prompt.__members__.get(self.task.name, Prompt.CENTRE)

    @property
    def screen(self) -> Screen:
        return Screen.NORMAL if self.refusal else Screen.__members__.get(self.task.name, Screen.NORMAL)

    @property
    def progress(self) -> float:
        return self.done / len(self.tasks)

    def to_bytes(self) -> bytes:
        return pack(FORMAT, tuple(vars(self).values()))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        capture = cls(*unpack(FORMAT, data))
        capture.purpose, capture.tasks = Purpose(capture.purpose), tuple(map(Task, capture.tasks))
        capture.spare_turn = capture.spare_turn and Task(capture.spare_turn)
        capture.refusal = capture.refusal and Refusal(capture.refusal)
        capture.views = tuple(map(View._make, capture.views))
        return capture


def begin_capture(
    policy: Policy,
    purpose: Purpose,
    seed: int,
    at: float,
    *,
    turns: bool = True,
    flash: bool = True,
    covered: bool = False,
) -> Capture:
    """Choose the steps. `seed` must be hidden from the student. The switches are accommodations."""
    dice, sides = random.Random(seed), [Task.LEFT, Task.RIGHT]
    order: list[Task] = []
    while turns and len(set(order)) < len(sides):
        order = dice.choices(sides, k=policy.challenge.turns)
    tasks = [Task.FACE]
    if flash:
        tasks += [Task.DARK, Task.BRIGHT]
    for side in order:
        tasks += [side, Task.RETURN]
    if turns and purpose == Purpose.ENROL:
        tasks += [Task.UP, Task.DOWN, Task.RETURN]
    tasks[-1:] = [Task.FACE] if turns else [tasks[-1], Task.FACE]
    return Capture(Purpose(purpose), tuple(tasks), dice.choice(sides) if turns else None, covered, round(at * 1000))
