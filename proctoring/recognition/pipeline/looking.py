"""The two depths at which a face is looked at."""

import numpy as np

from proctoring.recognition.judging.observation import Glimpse, Recognition
from proctoring.recognition.vision.clarity import clarity
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.quality import measure, thumbnail


def glimpse(image: np.ndarray, face: Face) -> Glimpse:
    return Glimpse(face.box, thumbnail(image, face), face.confidence)


def recognise(engine: Engine, image: np.ndarray, face: Face) -> Recognition:
    """`face` comes from the engine's `detect` or `refine`."""
    quality, (template, cues) = measure(image, face), engine.read(image, face)
    return Recognition(engine.name, face, quality, clarity(engine.name, face, quality, cues), template)
