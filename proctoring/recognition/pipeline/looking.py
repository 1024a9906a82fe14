"""The ways in which a picture is looked at: for which way is up, at a glance, and closely."""

import numpy as np

from proctoring.recognition.judging.observation import Glimpse, Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.vision.appearance import appearance
from proctoring.recognition.vision.clarity import clarity
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.images import CAPTURE_SIZE, reduced, upright
from proctoring.recognition.vision.orientation import Orientation
from proctoring.recognition.vision.quality import measure


def glimpse(image: np.ndarray, face: Face) -> Glimpse:
    alignment = tuple(face.alignment.ravel().tolist())
    return Glimpse(face.box, appearance(image, face.alignment), face.confidence, alignment)


def recognise(engine: Engine, image: np.ndarray, face: Face) -> Recognition:
    """`face` comes from the engine's `detect` or `refine`."""
    quality, (template, cues) = measure(image, face), engine.read(image, face)
    return Recognition(engine.name, face, quality, clarity(engine.name, face, quality, cues), template)


def best_other_orientation(engine: Engine, image: np.ndarray, tried: Orientation) -> tuple[Orientation, float]:
    """The other orientation in which the detector is surest of the largest face, and how sure it is."""
    found = ((each, _confidence(engine, upright(image, each))) for each in Orientation if each != tried)
    return max(found, key=lambda each: each[1])


def likeliest_orientation(engine: Engine, policy: Policy, image: np.ndarray) -> Orientation:
    """Which way up a portrait is, by its face. One that gives no clear answer is left as it is."""
    sight, small = policy.sight, reduced(image, CAPTURE_SIZE)
    as_it_is = _confidence(engine, small)
    if as_it_is >= sight.plain_confidence:
        return Orientation.UPRIGHT
    orientation, confidence = best_other_orientation(engine, small, Orientation.UPRIGHT)
    lead = 0 if confidence > sight.upright_confidence else sight.upright_lead
    return orientation if confidence > max(as_it_is + lead, sight.least_confidence) else Orientation.UPRIGHT


def _confidence(engine: Engine, image: np.ndarray) -> float:
    return next((face.confidence for face in engine.scan(image, far=False)), 0)
