"""The two depths at which a face is looked at."""

import numpy as np

from proctoring.judging.observation import Glimpse, Recognition
from proctoring.vision.clarity import clarity
from proctoring.vision.engines import Engine
from proctoring.vision.faces import Face
from proctoring.vision.quality import measure, thumbnail


def glimpse(image: np.ndarray, face: Face) -> Glimpse:
    return Glimpse(face.box, thumbnail(image, face), face.confidence)


def recognise(engine: Engine, image: np.ndarray, face: Face) -> Recognition:
    """`face` comes from the engine's `detect` or `refine`."""
    quality, (template, cues) = measure(image, face), engine.read(image, face)
    return Recognition(engine.name, face, quality, clarity(engine.name, face, quality, cues), template)
