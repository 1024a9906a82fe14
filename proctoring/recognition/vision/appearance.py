"""How a face looks at a glance: far cheaper than recognising it, and enough to notice that it has changed."""

from functools import lru_cache

import cv2
import numpy as np

from proctoring.recognition.vision.faces import CHIP_SIDE, warp

SIDE, CELL, DIRECTIONS = 32, 8, 9
_GRADIENTS = cv2.HOGDescriptor((SIDE, SIDE), (2 * CELL, 2 * CELL), (CELL, CELL), (CELL, CELL), DIRECTIONS)


def appearance(image: np.ndarray, alignment: np.ndarray) -> bytes:
    """Histograms of the aligned face's gradients. A small movement changes them less than it does the pixels."""
    grey = cv2.cvtColor(warp(image, alignment * (SIDE / CHIP_SIDE), SIDE), cv2.COLOR_BGR2GRAY)
    histograms = np.asarray(_GRADIENTS.compute(cv2.normalize(grey, grey, 0, 255, cv2.NORM_MINMAX)))
    return cv2.convertScaleAbs(histograms, alpha=255).tobytes()


@lru_cache(1)  # each look asks more than once
def resemblance(first: bytes, second: bytes) -> float:
    """The correlation of two appearances, from -1 to 1. OpenCV would give 1 for a blank one."""
    if not (any(first) and any(second)):
        return 0
    a, b = (np.frombuffer(data, np.uint8).astype(np.float32) for data in (first, second))
    return cv2.compareHist(a, b, cv2.HISTCMP_CORREL)
