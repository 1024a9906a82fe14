"""Webcam recordings, played as a browser would send them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.vision.images import LIVE_QUALITY, LIVE_SIZE, fit_inside, read_photo

NOISE_LEVELS = 2
"""The standard deviation of a sensor's noise, as in the yardstick."""
AS_CHROMIUM = [cv2.IMWRITE_JPEG_QUALITY, LIVE_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
"""It fits the Huffman tables to each picture."""


class NoFootage(Exception):
    pass


@dataclass(frozen=True)
class Take:
    frames: Sequence[Path]
    enrolment: Sequence[Path]
    """From another of the person's recordings, where there is one."""


def takes_in(folder: Path) -> list[Take]:
    takes = []
    for person in sorted(folder.resolve().glob("*")):
        own = [frames for take in sorted(person.glob("live_*")) if (frames := sorted(take.glob("*.[jJ][pP][gG]")))]
        for frames, other in zip(own, own[1:] + own[:1], strict=True):
            takes.append(Take(frames, other[:: max(1, len(other) // 10)][:10]))
    if not takes:
        raise NoFootage(f"There is no PERSON/live_*/*.jpg under {folder}.")
    return takes


def play(frames: Sequence[Path], seed: int) -> Iterator[bytes]:
    """Forwards and backwards for ever, from a random place, with fresh noise on every frame.

    Each new pass is shifted and turned a little, since a picture that comes twice would be taken for a recording.
    """
    random = np.random.default_rng(seed)
    start, placing = int(random.integers(len(frames))), None
    while True:
        for path in frames[start:]:
            image = _reduced(path)
            if placing is not None:
                image = cv2.warpAffine(image, placing, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
            yield cv2.imencode(".jpg", with_noise(image, random), AS_CHROMIUM)[1].tobytes()
        frames, start = frames[::-1], min(1, len(frames) - 1)
        turn = random.choice([-1, 1]) * random.uniform(2, 4)
        pivot = np.divide(image.shape[1::-1], 2) + random.uniform(-40, 40, 2)
        placing = cv2.getRotationMatrix2D(pivot.tolist(), turn, random.uniform(1.03, 1.1))


def with_noise(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    start = random.integers(len(_noise()) - image.size)
    return cv2.add(image, _noise()[start : start + image.size].reshape(image.shape), dtype=cv2.CV_8U)


def frame_width(take: Take) -> int:
    return int(_reduced(take.frames[0]).shape[1])


@cache
def _reduced(path: Path) -> np.ndarray:
    return fit_inside(read_photo(path.read_bytes()), *LIVE_SIZE)


@cache
def _noise() -> np.ndarray:
    return np.random.default_rng(0).normal(0, NOISE_LEVELS, 4_000_000).round().astype(np.int16)
