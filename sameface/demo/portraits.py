"""Public-domain portraits, moved and noised like a webcam's pictures."""

from collections.abc import Callable
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from skimage import data

from proctoring.recognition.vision.images import read_photo

Camera = Callable[[], np.ndarray]


def portraits() -> tuple[Camera, Camera]:
    """Eileen Collins (NASA), from scikit-image, and Grace Hopper (US Navy), from Matplotlib."""
    hopper = read_photo(Path(matplotlib.get_data_path(), "sample_data/grace_hopper.jpg").read_bytes())
    return _filmed(data.astronaut()[..., ::-1], (225, 125), 2.1), _filmed(hopper, (262, 215), 1.0)


def _filmed(portrait: np.ndarray, face: tuple[int, int], zoom: float) -> Camera:
    random = np.random.default_rng(0)

    def camera() -> np.ndarray:
        move = cv2.getRotationMatrix2D(face, random.uniform(-2, 2), zoom * random.uniform(0.98, 1.02))
        move[:, 2] += np.array([320, 230]) - face + random.uniform(-6, 6, 2)
        frame = cv2.warpAffine(portrait, move, (640, 480), borderMode=cv2.BORDER_REPLICATE)
        return np.clip(frame + random.normal(0, 2, (480, 640, 1)), 0, 255).astype(np.uint8)

    return camera
