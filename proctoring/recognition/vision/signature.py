"""A few bytes that tell whether a camera shows the same picture twice, give or take its noise."""

import math

import cv2
import numpy as np

from proctoring.recognition.vision.faces import Box

SIDE = 16
# The coarsest waves of the patch, in which a small movement stands out most from the noise
WAVES = (0, 1, 1, 0, 2, 1, 2, 2, 0, 3), (1, 0, 1, 2, 0, 2, 1, 2, 3, 0)
SIGNATURE_BYTES = len(WAVES[0])
STEP = 0.002


def signature(image: np.ndarray, box: Box) -> bytes:
    """Sign the part of the picture that holds a face.

    The part is snapped to a grid and does not follow the face, so the least movement changes the signature. Only the
    low byte of each coefficient is kept: that measures a small difference, and says nothing of how the face looks.
    """
    side = max(round(2 ** (round(2 * math.log2(box.size)) / 2)), SIDE)
    centre = [round(4 * value / side) * side / 4 for value in (box.x, box.y)]
    grey = cv2.cvtColor(cv2.getRectSubPix(image, (side, side), centre), cv2.COLOR_BGR2GRAY).astype(np.float32)
    patch = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    contrast = max(cv2.meanStdDev(patch)[1].item(), 1)
    return np.rint(cv2.dct(patch)[WAVES] / (contrast * STEP)).astype(np.int32).astype(np.uint8).tobytes()


def difference(one: bytes, others: bytes) -> float:
    """From one signature to the nearest of several joined ones. Unrelated pictures give about 0.15."""
    apart = np.frombuffer(others, np.int8).reshape(-1, SIGNATURE_BYTES) - np.frombuffer(one, np.int8)
    squares = np.einsum("ij,ij->i", apart, apart, dtype=np.int32)
    return math.sqrt(squares.min() / SIGNATURE_BYTES) * STEP if others else math.inf
