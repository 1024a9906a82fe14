"""What was seen in one frame. Judging sees this, and never pixels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from proctoring.recognition.judging.gallery import Gallery, View, to_stored
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.vision.faces import Box, Face
from proctoring.recognition.vision.orientation import Orientation
from proctoring.recognition.vision.quality import Quality


class Glimpse(NamedTuple):
    """Where a face is and roughly how it looks, which is cheap to learn."""

    box: Box
    appearance: bytes
    confidence: float
    alignment: tuple[float, ...] = ()  # the rows of the matrix by which the appearance was cut out


@dataclass(frozen=True, eq=False)
class Recognition:
    """A close look at one face."""

    engine: str
    face: Face
    quality: Quality
    clarity: float
    template: np.ndarray

    def score(self, policy: Policy, gallery: Gallery) -> float:
        return policy.score(self.engine, gallery.cosine(self.template, self.face.yaw, self.face.pitch))

    def view(self) -> View:
        return View(to_stored(self.template), round(self.face.yaw), round(self.face.pitch), round(self.clarity * 100))


@dataclass(frozen=True)
class Observation:
    second: int
    fingerprint: bytes  # equal for two frames only if they are the same picture
    sketch: bytes  # the whole frame in a few grey pixels
    frame_size: tuple[int, int]
    sitter: Glimpse | None = None
    others: tuple[Glimpse, ...] = ()
    recognition: Recognition | None = None  # of the sitter; None when a match is carried
    liveness: float | None = None
    signature: bytes = b""  # of the part of the frame that holds the sitter's face
    signature_in_place: bytes = b""  # of the part that held it at the last look, which may be another
    orientation: Orientation = Orientation.UPRIGHT
    searched: bool = False  # the other orientations were tried
    black: bool = False
    scanned: bool = True  # if not, the sitter is just where they were, and no other face was looked for
    skipped: int = 0  # seconds just before this one that the server chose not to look at
