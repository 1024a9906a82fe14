"""One person's templates, by head pose."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from proctoring.recognition.judging.packing import pack, unpack
from proctoring.recognition.vision.weights import FIRST_WEIGHTS, weights_hash

POSE_REACH_DEGREES = 30  # a view this far from the face's own pose counts a third as much


class View(NamedTuple):
    """One look at a face, as it is stored."""

    template: bytes  # a signed byte for each dimension
    yaw: int
    pitch: int
    clarity_percent: int


def to_stored(template: np.ndarray) -> bytes:
    return np.rint(template * (127 / np.abs(template).max())).astype(np.int8).tobytes()


def from_stored(templates: Sequence[bytes]) -> np.ndarray:
    """Templates of unit length, one to a row."""
    rows = np.frombuffer(b"".join(templates), np.int8).reshape(len(templates), -1).astype(np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@dataclass(frozen=True)
class Gallery:
    engine: str
    views: tuple[View, ...]
    mirrored: bool = False  # the camera that took them swaps left and right
    weights: str = ""  # the hash of those that made it

    @classmethod
    def made_now(cls, engine: str, views: Sequence[View], mirrored: bool = False) -> Self:
        return cls(engine, tuple(views), mirrored, weights_hash(engine))

    def suits(self, engine: str) -> bool:
        """Whether this engine, with the weights that it has now, made the templates."""
        return self.engine == engine and (self.weights or FIRST_WEIGHTS[engine]) == weights_hash(engine)

    @cached_property
    def templates(self) -> np.ndarray:
        return from_stored([view.template for view in self.views])

    def cosine(self, template: np.ndarray, yaw: float = 0, pitch: float = 0) -> float:
        """Compare a face with a blend of the views nearest to its pose.

        A blend averages out each view's noise, whereas the best single view would give an impostor many tries.
        """
        # Pitch is measured far more roughly than yaw.
        apart = np.array([(view.yaw - yaw) ** 2 + ((view.pitch - pitch) / 2) ** 2 for view in self.views])
        blend = np.exp((apart.min() - apart) / POSE_REACH_DEGREES**2) @ self.templates
        return float(blend @ template / np.linalg.norm(blend))

    @property
    def clarity(self) -> float:
        return max(view.clarity_percent for view in self.views) / 100

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return unpack(cls, data)


@dataclass(frozen=True)
class References:
    """Who should be there. The enrolment says who; the faces of a passed check say who sat down today."""

    enrolment: Gallery | None
    check: Gallery | None

    @property
    def galleries(self) -> list[Gallery]:
        return [gallery for gallery in (self.enrolment, self.check) if gallery]


class WrongEngine(ValueError):
    """Templates of different engines cannot be compared."""


def require_engine(engine: str, *galleries: Gallery | None) -> None:
    for gallery in galleries:
        if gallery and gallery.engine != engine:
            raise WrongEngine(f"These templates were made by {gallery.engine}, so {engine} cannot compare them.")
