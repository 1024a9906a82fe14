"""Two tests of whether a face is solid or flat. Each compares two views, as small grey chips."""

import cv2
import numpy as np

from proctoring.recognition.vision.faces import Face

SIDE = 48
FEATURES = np.s_[15:44, 12:36]


def relief_chip(image: np.ndarray, face: Face) -> bytes:
    return cv2.cvtColor(face.chip(image, SIDE), cv2.COLOR_BGR2GRAY).tobytes()


def _pixels(chip: bytes) -> np.ndarray:
    return np.frombuffer(chip, np.uint8).reshape(SIDE, SIDE).astype(np.float32)


def flatness(front: bytes, turned: bytes) -> float:
    """How well tilting the first view, as one would a photo, explains the second. Near 1 for a photo."""
    first, second = (view - cv2.GaussianBlur(view, (0, 0), 4) for view in (_pixels(front), _pixels(turned)))
    top, left = FEATURES[0].start, FEATURES[1].start
    best = 0.0
    for nudge in (0, -3, 3):  # the search is local, and a slanted face is aligned a little to one side
        tilt = np.array([[1, 0, left + nudge], [0, 1, top], [0, 0, 1]], np.float32)
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-3)
        try:
            best = max(best, cv2.findTransformECC(first[FEATURES], second, tilt, cv2.MOTION_HOMOGRAPHY, stop)[0])
        except cv2.error:  # no tilt fits at all
            continue
    return best


def flash_response(dark: bytes, bright: bytes) -> tuple[float, float]:
    """By what share the screen brightened the face, and how unevenly, as a share of that rise.

    After Nurpeisova et al. (2022): the ratio of the two views is the same all over a flat picture.
    """
    unlit, lit = (cv2.GaussianBlur(_pixels(chip), (0, 0), 3)[FEATURES] + 1 for chip in (dark, bright))
    ratio = unlit / lit
    rise = 1 - float(ratio.mean())
    return rise, float(ratio.std()) / max(rise, 1e-3)
