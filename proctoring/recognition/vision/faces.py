"""A detected face and its geometry."""

import math
from dataclasses import dataclass, replace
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

    @property
    def roll(self) -> float:
        """Degrees by which the head leans anticlockwise in the image."""
        return math.degrees(math.atan2(self.alignment[1, 0], self.alignment[0, 0]))

    def moved(self, matrix: np.ndarray) -> "Face":
        """The same face in another image, to which a 2×3 matrix rotates, scales and shifts this one."""
        scale = math.hypot(matrix[0, 0], matrix[0, 1])
        x, y = (matrix @ (self.box.x, self.box.y, 1)).tolist()
        return replace(
            self,
            box=Box(x, y, self.box.width * scale, self.box.height * scale),
            points=self.points @ matrix[:, :2].T + matrix[:, 2],
            alignment=self.alignment @ np.array([*cv2.invertAffineTransform(matrix).tolist(), (0, 0, 1)]),
        )

    def chip(self, image: np.ndarray, side: int = CHIP_SIDE) -> np.ndarray:
        """The face cut out, upright and at a standard size."""
        return warp(image, self.alignment * (side / CHIP_SIDE), side)


def window_on(box: Box, roll: float, size: float, side: int) -> np.ndarray:
    """The 2×3 matrix that undoes a face's roll, and puts it at this size in the middle of a square."""
    matrix = cv2.getRotationMatrix2D((box.x, box.y), -roll, size / box.size)
    matrix[:, 2] += side / 2 - np.array(box[:2])
    return matrix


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
    zs, ws = ([complex(x, y) for x, y in points.tolist()] for points in (source, target))
    z_mean, w_mean = sum(zs) / len(zs), sum(ws) / len(ws)
    turn = sum((z - z_mean).conjugate() * (w - w_mean) for z, w in zip(zs, ws, strict=True))
    turn /= max(sum(abs(z - z_mean) ** 2 for z in zs), 1e-6)
    shift = w_mean - turn * z_mean
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def largest_first(faces: list[Face]) -> list[Face]:
    return sorted(faces, key=lambda face: -face.box.size)
