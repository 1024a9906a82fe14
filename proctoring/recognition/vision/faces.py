"""A detected face and its geometry."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

CHIP_SIDE = 112
# Where an aligned face has its eyes, nose tip and mouth corners. SFace was trained on this layout.
LAYOUT = np.array([[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]])


class Box(NamedTuple):
    """A face's centre and size, in pixels."""

    x: float
    y: float
    width: float
    height: float

    @property
    def size(self) -> float:
        return (self.width * self.height) ** 0.5

    def shift_from(self, other: "Box") -> float:
        """The distance between two centres, in face sizes."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.size, other.size)


@dataclass(frozen=True, eq=False)
class Face:
    box: Box
    points: np.ndarray  # five landmarks, in the order of the engine that found them
    alignment: np.ndarray  # the 2×3 matrix that takes the image to LAYOUT
    confidence: float  # the detector's, from 0 to 1
    yaw: float  # degrees; positive towards the image's right, which is the person's own left
    pitch: float  # degrees; positive upwards. Rough: the shape of a face moves it by some 20°.

    def chip(self, image: np.ndarray, side: int = CHIP_SIDE) -> np.ndarray:
        """The face cut out, upright and at a standard size."""
        return warp(image, self.alignment * (side / CHIP_SIDE), side)


def warp(image: np.ndarray, matrix: np.ndarray, side: int) -> np.ndarray:
    """A square view of an image, through a 2×3 matrix."""
    # Warping does not average the pixels that it skips, so a large subject is first drawn large.
    excess = min(int(1 / max(math.hypot(matrix[0, 0], matrix[0, 1]), 1e-3)), 8) or 1
    matrix = matrix * excess
    matrix[:, 2] += (excess - 1) / 2
    large = cv2.warpAffine(image, matrix, (side * excess,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return large if excess == 1 else cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)


def similarity_transform(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The rotation, scale and shift, as a 2×3 matrix, that brings `source` closest to `target`."""
    z, w = source @ (1, 1j), target @ (1, 1j)
    z_mean, w_mean = z.sum() / len(z), w.sum() / len(w)
    z = z - z_mean
    turn = np.vdot(z, w - w_mean) / max(np.vdot(z, z).real, 1e-6)
    shift = w_mean - turn * z_mean
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def largest_first(faces: list[Face]) -> list[Face]:
    return sorted(faces, key=lambda face: -face.box.size)
