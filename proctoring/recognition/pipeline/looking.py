"""The ways in which a picture is looked at: for which way is up, at a glance, and closely."""

import numpy as np

from proctoring.recognition.judging.observation import Glimpse, Recognition
from proctoring.recognition.vision.clarity import clarity
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.orientation import Orientation, upright
from proctoring.recognition.vision.quality import measure, thumbnail


def glimpse(image: np.ndarray, face: Face) -> Glimpse:
    return Glimpse(face.box, thumbnail(image, face), face.confidence)


def recognise(engine: Engine, image: np.ndarray, face: Face) -> Recognition:
    """`face` comes from the engine's `detect` or `refine`."""
    quality, (template, cues) = measure(image, face), engine.read(image, face)
    return Recognition(engine.name, face, quality, clarity(engine.name, face, quality, cues), template)


def better_orientation(
    engine: Engine, image: np.ndarray, tried: Orientation, confidence: float
) -> tuple[Orientation, Face] | None:
    """The other orientation in which the detector is surest of the largest face, if it is surer than `confidence`."""
    found = [
        (orientation, face)
        for orientation in Orientation
        if orientation != tried
        for face in engine.scan(upright(image, orientation), far=False)[:1]
        if face.confidence > confidence
    ]
    return max(found, key=lambda each: each[1].confidence, default=None)
