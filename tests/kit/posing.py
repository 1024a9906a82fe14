"""People of the Pointing'04 set, who follow prompts over a socket as the tests' scripted camera does in a browser."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.vision.images import as_live_frame, encode_jpeg
from sameface.loadtest.footage import Take, with_noise

POSES = {"centre": (0, 0), "left": (0, -45), "right": (0, 45), "up": (30, 0), "down": (-30, 0)}
"""Tilt and pan, in degrees."""


def still(person: Path, series: int, pose: str) -> Path:
    tilt, pan = POSES[pose]
    return person / f"series{series}_tilt{tilt:+}_pan{pan:+}.jpg"


def take_of(person: Path) -> Take:
    return Take([still(person, 2, "centre")], [still(person, 1, pose) for pose in POSES])


class Poser:
    """Iterating gives the frames of a quiz. Set `person` to swap."""

    def __init__(self, person: Path, seed: int, series: int = 2) -> None:
        self.person, self.series = person, series
        self._random, self._drift = np.random.default_rng(seed), np.zeros(3)

    def __call__(self, prompt: str) -> bytes:
        return encode_jpeg(self.picture(prompt, 640), 640, 80)

    def __iter__(self) -> "Poser":
        return self

    def __next__(self) -> bytes:
        return as_live_frame(self.picture("centre", 320))

    def picture(self, pose: str, width: int) -> np.ndarray:
        image = _read(still(self.person, self.series, pose))
        self._drift = self._drift * 0.8 + self._random.uniform(-0.5, 0.5, 3)
        centre, size = np.array(image.shape[1::-1]) / 2, np.array([width, width * 3 // 4])
        move = cv2.getRotationMatrix2D(tuple(centre), self._drift[2] * 2, 1.1 * width / image.shape[1])
        move[:, 2] += size / 2 - centre + self._drift[:2] * width / 80
        return with_noise(cv2.warpAffine(image, move, tuple(size), borderMode=cv2.BORDER_REPLICATE), self._random)


@cache
def _read(path: Path) -> np.ndarray:
    return cv2.imread(str(path))
