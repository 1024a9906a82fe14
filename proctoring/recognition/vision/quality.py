"""Measurements of how well a face can be seen. What is good enough is for the policy to say."""

from dataclasses import dataclass

import cv2
import numpy as np

from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.images import LIVE_SIZE, reduction
from proctoring.recognition.vision.light import highlight


@dataclass(frozen=True)
class Quality:
    size: float  # pixels, as they would be in a live frame
    fill: float  # the share of the frame's shorter side that the face takes up
    light: int  # the level that the brightest tenth of the face reaches, which depends little on skin tone
    glare: float  # the share of the face that is burnt out to white
    sharpness: float  # fine detail over coarse contrast
    margin: float = 1  # from the face's centre to the nearest edge of the frame, in face sizes


def measure(image: np.ndarray, face: Face) -> Quality:
    features = face.chip(image, 56)[16:52, 14:42]
    grey = cv2.cvtColor(features, cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (1, 3))
    x, y = face.box[:2]
    return Quality(
        size=face.box.size * reduction(image, LIVE_SIZE),
        fill=face.box.size / min(image.shape[:2]),
        light=highlight(features),
        glare=float(np.count_nonzero(grey > 250) / grey.size),
        sharpness=float(cv2.norm(grey, fine) / max(cv2.norm(fine, coarse), 1)),
        margin=min(x, y, image.shape[1] - x, image.shape[0] - y) / face.box.size,
    )


def focus(image: np.ndarray, face: Face) -> float:
    """Like sharpness, at a coarser scale. In a small, blurred face, the camera's noise passes for fine detail."""
    grey = cv2.cvtColor(face.chip(image, 56), cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, middle, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma)[16:52, 14:42] for sigma in (1, 2, 4))
    return float(cv2.norm(fine, middle) / max(cv2.norm(middle, coarse), 1))


def shades(image: np.ndarray, face: Face) -> int:
    """How many levels of grey it takes to cover half of the face."""
    grey = cv2.cvtColor(face.chip(image)[32:104, 28:84], cv2.COLOR_BGR2GRAY)
    return int(np.searchsorted(np.sort(np.bincount(grey.ravel()))[::-1].cumsum(), grey.size / 2)) + 1
