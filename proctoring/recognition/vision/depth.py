"""Tests of whether a face is solid or flat. Each compares two views, as small grey chips."""

import cv2
import numpy as np

from proctoring.recognition.vision.faces import Box, Face, warp, window_on

SIDE = 48
FEATURES = np.s_[15:44, 12:36]
PATCH_SIDE = 14
PATCH_BORDER = 2
NO_MASK = np.empty(0, np.uint8)


def relief_chip(image: np.ndarray, face: Face) -> bytes:
    return cv2.cvtColor(face.chip(image, SIDE), cv2.COLOR_BGR2GRAY).tobytes()


def _pixels(chip: bytes) -> np.ndarray:
    return np.frombuffer(chip, np.uint8).reshape(SIDE, SIDE).astype(np.float32)


def flatness(front: bytes, turned: bytes) -> float:
    """How well tilting the first view, as one would a photo, explains the second. Near 1 for a photo."""
    first, second = (view - cv2.GaussianBlur(view, (0, 0), 4) for view in (_pixels(front), _pixels(turned)))
    top, left = FEATURES[0].start, FEATURES[1].start
    # The search is local, and a slanted face is aligned a little to one side.
    tilts = (np.array([[1, 0, left + nudge], [0, 1, top], [0, 0, 1]]) for nudge in (0, -3, 3))
    return max(_fit(first[FEATURES], second, tilt, blur=5) for tilt in tilts)


def patch(image: np.ndarray, box: Box) -> bytes:
    """Whatever is in a box, too coarse to know anyone by. It needs no landmarks, which flicker on a small face."""
    view = warp(image, window_on(box, 0, PATCH_SIDE - PATCH_BORDER, PATCH_SIDE), PATCH_SIDE)
    return cv2.cvtColor(view, cv2.COLOR_BGR2GRAY).tobytes()


def patch_flatness(first: bytes, second: bytes) -> float:
    """How well moving the first patch, as a shaken camera moves a poster, explains the second."""
    before, now = (np.frombuffer(each, np.uint8).reshape(PATCH_SIDE, PATCH_SIDE) for each in (first, second))
    inner = slice(PATCH_BORDER, -PATCH_BORDER)
    return _fit(before[inner, inner], now, np.array([[1, 0, PATCH_BORDER], [0, 1, PATCH_BORDER]]), blur=3)


def _fit(part: np.ndarray, whole: np.ndarray, guess: np.ndarray, blur: int) -> float:
    """The best correlation of a part with the whole, over transforms like the guess: affine, or in perspective."""
    motion = cv2.MOTION_HOMOGRAPHY if len(guess) == 3 else cv2.MOTION_AFFINE
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-3)
    try:
        return cv2.findTransformECC(part, whole, guess.astype(np.float32), motion, stop, NO_MASK, blur)[0]
    except cv2.error:  # no transform fits at all
        return 0


def flash_response(dark: bytes, bright: bytes) -> tuple[float, float]:
    """By what share the screen brightened the face, and how unevenly, as a share of that rise.

    After Nurpeisova et al. (2022): the ratio of the two views is the same all over a flat picture.
    """
    unlit, lit = (cv2.GaussianBlur(_pixels(chip), (0, 0), 3)[FEATURES] + 1 for chip in (dark, bright))
    ratio = unlit / lit
    rise = 1 - float(ratio.mean())
    return rise, float(ratio.std()) / max(rise, 1e-3)
