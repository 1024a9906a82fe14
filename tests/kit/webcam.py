"""Stills as a webcam would see them, and the things that spoil a webcam's view."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.images import CAPTURE_SIZE

Dice = np.random.Generator


def pose(person: Path, series: int, tilt: int, pan: int) -> np.ndarray:
    """A Pointing'04 still. A negative tilt looks down, and a negative pan to the person's left."""
    return cv2.imread(str(person / f"series{series}_tilt{tilt:+}_pan{pan:+}.jpg"))


def place(still: np.ndarray, dice: Dice, zoom: float = 1, roll: float = 3) -> np.ndarray:
    """The still in a 640×480 frame, slightly moved."""
    centre = np.array(still.shape[1::-1]) / 2
    scale = CAPTURE_SIZE[1] / still.shape[0] * zoom * dice.uniform(1.04, 1.1)
    move = cv2.getRotationMatrix2D(tuple(centre), dice.uniform(-roll, roll), scale)
    move[:, 2] += np.array(CAPTURE_SIZE) / 2 - centre + dice.uniform(-8, 8, 2)
    return cv2.warpAffine(still, move, CAPTURE_SIZE, borderMode=cv2.BORDER_REPLICATE)


def expose(frame: np.ndarray, dice: Dice, gain: float = 1) -> np.ndarray:
    """Light and sensor noise. A camera in the dark is noisier."""
    top, left = dice.integers(64, size=2)
    sheet = _grain() if frame.shape[0] <= frame.shape[1] else _grain().swapaxes(0, 1)
    grain = sheet[top : top + frame.shape[0], left : left + frame.shape[1]]
    return cv2.addWeighted(frame, gain, grain, 2 if gain > 0.5 else 4, 0, dtype=cv2.CV_8U)


@cache
def _grain() -> np.ndarray:
    shape = CAPTURE_SIZE[1] + 64, CAPTURE_SIZE[0] + 64, 1
    return np.random.default_rng(0).standard_normal(shape, dtype=np.float32).repeat(3, axis=2)


def with_poster(frame: np.ndarray, portrait: np.ndarray) -> np.ndarray:
    """Hang a Pointing'04 still on the wall, with a face of about half the sitter's size."""
    frame = frame.copy()
    frame[20:280, :170] = cv2.resize(portrait[:, 98:286], (170, 260))
    return frame


# Left, top, right and bottom, on the aligned face
COVERS = {
    "mouth": (22, 78, 90, 125),
    "mask": (10, 62, 102, 125),
    "left": (-10, 20, 48, 130),
    "right": (64, 20, 122, 130),
    "eyes": (20, 42, 92, 61),
    "brow": (0, -10, 112, 46),
}


def cover(frame: np.ndarray, face: Face, part: str, dice: Dice) -> np.ndarray:
    """Hide part of a face behind something skin-coloured, plain or patterned."""
    left, top, right, bottom = COVERS[part]
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) + dice.uniform(-5, 5, (4, 2))
    outline = cv2.transform(corners[None], cv2.invertAffineTransform(face.alignment))[0].astype(np.int32)
    skin = face.chip(frame)[60:75, 30:80].mean((0, 1))
    colour = [skin * dice.uniform(0.7, 1.1), dice.uniform(0, 255, 3), np.full(3, dice.uniform(0, 255))][
        dice.integers(3)
    ]
    cells = dice.integers(8, 80)
    texture = np.clip(colour + dice.normal(0, dice.uniform(0, 40), (cells, cells, 1)), 0, 255).astype(np.uint8)
    shape = cv2.fillConvexPoly(np.zeros(frame.shape[:2], np.uint8), outline, 1)
    return cv2.copyTo(cv2.resize(texture, frame.shape[1::-1]), shape, frame.copy())


def side_light(frame: np.ndarray, face: Face, dice: Dice) -> np.ndarray:
    angle = dice.uniform(0, 2 * np.pi)
    y, x = np.ogrid[: frame.shape[0], : frame.shape[1]]
    along = ((x - face.box.x) * np.cos(angle) + (y - face.box.y) * np.sin(angle)) / face.box.width
    gain = np.clip(along * dice.uniform(0.5, 4) + 0.6, dice.uniform(0.05, 0.4), 1.4).astype(np.float32)
    return cv2.convertScaleAbs(frame * gain[..., None])


SPOILERS: tuple[Callable[[np.ndarray, Face, Dice], np.ndarray], ...] = (
    lambda frame, face, dice: cover(frame, face, dice.choice(list(COVERS)), dice),
    side_light,
    lambda frame, face, dice: cv2.blur(frame, dice.integers(1, 28, 2).tolist()),
    lambda frame, face, dice: cv2.convertScaleAbs(frame, alpha=dice.uniform(1.2, 2.5)),
    lambda frame, face, dice: cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
)
