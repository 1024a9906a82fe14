"""How well a face can be recognised, whoever's it is.

Clarity is the score that the face would get against good pictures of itself from the same day. A mask, a bowed head
or a dark room lowers it, so a low score can be put down to the picture before it is put down to the person. It is a
linear function of the recogniser's own activations, fitted by `python -m benchmarks.accuracy.fit_clarity`.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.quality import Quality


def coefficients_file(engine: str) -> Path:
    return Path(__file__).with_name(f"clarity_{engine}.json")


@cache
def _coefficients(engine: str) -> np.ndarray:
    return np.array(json.loads(coefficients_file(engine).read_text(encoding="utf-8")))


def predictors(face: Face, quality: Quality, cues: np.ndarray) -> np.ndarray:
    pose = abs(face.yaw), face.yaw**2, face.pitch, face.pitch**2
    picture = 1 / max(quality.size, 10), 1 / max(quality.light, 8), quality.glare, min(quality.sharpness, 0.6)
    return np.concatenate([(1, face.confidence, *pose, *picture), cues])


def clarity(engine: str, face: Face, quality: Quality, cues: np.ndarray) -> float:
    return min(max(float(predictors(face, quality, cues) @ _coefficients(engine)), 0), 1)
