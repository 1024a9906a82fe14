"""A few bytes that tell whether a camera shows the same picture twice, give or take its noise."""

import math

import cv2
import numpy as np

from proctoring.recognition.vision.faces import Box

SIDE = 16
CELL_SIDES = (2, 3, 4, 6, 8, 12)  # in pixels; few, so that the detector's jitter seldom changes the choice
# The coarsest waves of the patch, in which a small movement stands out most from the noise
WAVES = np.array([0, 1, 1, 0, 2, 1, 2, 2, 0, 3]), np.array([1, 0, 1, 2, 0, 2, 1, 2, 3, 0])
SIGNATURE_BYTES = len(WAVES[0])
STEP = 0.002


def signatures(image: np.ndarray, *boxes: Box) -> list[bytes]:
    """Sign the part of the picture that holds each box.

    The part is snapped to a grid and does not follow the face, so the least movement changes the signature. Only the
    low byte of each coefficient is kept: that measures a small difference, and says nothing of how the face looks.
    """
    parts = [_part(image, box) for box in boxes]
    signed = {part: _sign(image, *part) for part in set(parts)}
    return [signed[part] for part in parts]


def _part(image: np.ndarray, box: Box) -> tuple[int, int, int]:
    side = SIDE * min(CELL_SIDES, key=lambda cell: abs(math.log(cell * SIDE / box.size)))
    left, top = (max(round(4 * centre / side) - 2, 0) * side // 4 for centre in (box.x, box.y))
    return max(min(left, image.shape[1] - side), 0), max(min(top, image.shape[0] - side), 0), side


def _sign(image: np.ndarray, left: int, top: int, side: int) -> bytes:
    grey = cv2.cvtColor(image[top : top + side, left : left + side], cv2.COLOR_BGR2GRAY).astype(np.float32)
    patch = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    contrast = max(cv2.meanStdDev(patch)[1].item(), 1)
    return np.rint(cv2.dct(patch)[WAVES] / (contrast * STEP)).astype(np.int32).astype(np.uint8).tobytes()


def difference(one: bytes, others: bytes) -> float:
    """From one signature to the nearest of several joined ones. Unrelated pictures give about 0.15."""
    if not others:
        return math.inf
    apart = np.frombuffer(others, np.int8).reshape(-1, SIGNATURE_BYTES) - np.frombuffer(one, np.int8)
    squares = np.einsum("ij,ij->i", apart, apart, dtype=np.int32)
    return math.sqrt(squares.min() / SIGNATURE_BYTES) * STEP
