"""The steps of an enrolment or a check, and how far a student has come through them."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from proctoring.recognition.judging.gallery import View
from proctoring.recognition.judging.packing import pack, unpack
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.vision.orientation import Orientation


class Purpose(StrEnum):
    ENROL = "enrol"
    CHECK = "check"
    SECOND_LOOK = "second_look"


class Prompt(StrEnum):
    """Left and right are the student's own. Unless the camera mirrors, their left is the image's right."""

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
    NO_PICTURE = "no_picture"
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
    mirror_turns: tuple[Task, ...] = ()  # asked for as well if the first turn goes the other way
    company: bool = False  # others may be in view, so the largest face is taken for the student's
    done: int = 0
    refusal: Refusal | None = None
    # Within the present task
    waited: float = 0  # seconds of the student's own time
    held: int = 0  # frames in a row that did as asked
    next_try: float = 0
    # Over the whole capture
    orientation: Orientation = Orientation.UPRIGHT
    mirrored: bool | None = None  # unknown until the first turn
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

    def add_turns(self, sides: Iterable[Task], at: int) -> None:
        self.tasks = (*self.tasks[:at], *_there_and_back(sides), *self.tasks[at:])

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return unpack(cls, data)


def _there_and_back(sides: Iterable[Task]) -> list[Task]:
    return [task for side in sides for task in (side, Task.RETURN)]


def begin_capture(
    policy: Policy,
    purpose: Purpose,
    seed: int,
    at: float,
    *,
    turns: bool = True,
    flash: bool = True,
    covered: bool = False,
    company: bool = False,
) -> Capture:
    """Choose the steps. `seed` must be hidden from the student. The switches are accommodations."""
    dice, sides, brief = random.Random(seed), [Task.LEFT, Task.RIGHT], purpose == Purpose.SECOND_LOOK
    order = dice.choices(sides, k=policy.second_looks.turns if brief else policy.challenge.turns)
    if not brief:  # the sitting needs a view of each side
        order += [side for side in sides if side not in order]
    tasks = [Task.FACE]
    if flash and not brief:
        tasks += [Task.DARK, Task.BRIGHT]
    if turns:
        tasks += _there_and_back(order)
    if turns and purpose == Purpose.ENROL:
        tasks += [Task.UP, Task.DOWN, Task.RETURN]
    tasks[-1:] = [Task.FACE] if turns else [tasks[-1], Task.FACE]
    spare_turn, *mirror_turns = dice.choices(sides, k=1 + policy.challenge.mirror_turns)
    return Capture(
        Purpose(purpose),
        tuple(tasks),
        spare_turn if turns else None,
        covered,
        round(at * 1000),
        tuple(mirror_turns),
        company=company,
    )
