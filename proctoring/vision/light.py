"""Evening out the light, so that a dim room or a dark skin costs nothing in recognition."""

import cv2
import numpy as np

WELL_LIT = 170  # the level, of 255, to which the brightest tenth of a picture is raised
MOST_GAIN = 12


def highlight(image: np.ndarray) -> int:
    """The level that the brightest tenth of the picture reaches."""
    step = max(1, min(image.shape[:2]) // 24)
    sample = image[::step, ::step].ravel()
    rank = len(sample) * 9 // 10
    return int(np.partition(sample, rank)[rank])


def brightened(image: np.ndarray, by: np.ndarray | None = None) -> np.ndarray:
    """The image with enough gain to light it well, or to light the part of it given in `by`."""
    gain = min(WELL_LIT / max(highlight(image if by is None else by), 1), MOST_GAIN)
    return cv2.convertScaleAbs(image, alpha=gain) if gain > 1 else image
