"""Public-domain portraits, moved and noised like a webcam's pictures."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.vision.images import read_photo

Camera = Callable[[], np.ndarray]

COLLINS, HOPPER = "eileen-collins.webp", "grace-hopper.jpg"
"""Works of the United States government: NASA's and the Navy's."""


def portraits() -> tuple[Camera, Camera]:
    return _filmed(photo_of(COLLINS), (225, 125), 2.1), _filmed(photo_of(HOPPER), (262, 215), 1.0)


def photo_of(name: str) -> np.ndarray:
    return read_photo(Path(__file__).with_name("photos").joinpath(name).read_bytes())


def _filmed(portrait: np.ndarray, face: tuple[int, int], zoom: float) -> Camera:
    random = np.random.default_rng(0)

    def camera() -> np.ndarray:
        move = cv2.getRotationMatrix2D(face, random.uniform(-2, 2), zoom * random.uniform(0.98, 1.02))
        move[:, 2] += np.array([320, 230]) - face + random.uniform(-6, 6, 2)
        frame = cv2.warpAffine(portrait, move, (640, 480), borderMode=cv2.BORDER_REPLICATE)
        return np.clip(frame + random.normal(0, 2, (480, 640, 1)), 0, 255).astype(np.uint8)

    return camera
