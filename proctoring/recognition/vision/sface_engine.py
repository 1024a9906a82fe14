"""The default engine: YuNet, SFace and MiniFASNet on OpenVINO."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from proctoring.recognition.vision import weights
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Box, Face, largest_first, warp, window_on
from proctoring.recognition.vision.images import fit_inside
from proctoring.recognition.vision.light import brightened, has_colour, relit
from proctoring.recognition.vision.minifasnet import MiniFASNet
from proctoring.recognition.vision.sface import SFace
from proctoring.recognition.vision.yunet import YuNet

# Half a live frame, for a 4:3, a wide and an upright camera. That finds faces down to a fourteenth of its width.
SCAN_SIZES = ((160, 120), (185, 104), (120, 160), (104, 185))
WINDOW_SIDE = 128
WINDOW_FACE_SIZE = 72
ROLL_FOLLOWED = 0.4  # the share of a head's roll that shows in the landmarks, at most
LEVEL_DEGREES = 3
LEVELLING_STEPS = 2
MOST_STEP_DEGREES = 25
# Past some 30° of roll the landmarks stop following it, and only a fall in confidence shows it.
LEVEL_CONFIDENCE = 0.88
PROBE_DEGREES = 35
CONFIDENCE_NOISE = 0.01
TILE_SIDE = 320
TILE_OVERLAP = 96  # a face too large for the overlap is found whole at the next scale
LONGEST_SIDE = 4096


class _Look(NamedTuple):
    face: Face
    roll: float  # of the window in which it was found


class SFaceEngine(Engine):
    name = "sface"

    def __init__(self, models: Path) -> None:
        self._detector = YuNet(models / weights.YUNET.name)
        self._recogniser = SFace(models / weights.SFACE.name)
        self._spoof_tests = (
            MiniFASNet(models / weights.MINIFASNET_NEAR.name, context=2.7),
            MiniFASNet(models / weights.MINIFASNET_WIDE.name, context=4.0),
        )

    def detect(self, image: np.ndarray) -> list[Face]:
        # Tiles of one size, at scales a third apart, bound the memory and need one compiled network.
        view = brightened(fit_inside(image, LONGEST_SIDE, LONGEST_SIDE))
        found: list[Face] = []
        while True:
            found += self._find_in_tiles(view, view.shape[1] / image.shape[1])
            if max(view.shape) <= TILE_SIDE:
                break
            side = max(view.shape) // 3
            view = fit_inside(view, side, side)
        return largest_first(_distinct([self.refine(image, face) for face in _distinct(found)]))

    def _find_in_tiles(self, view: np.ndarray, scale: float) -> Iterator[Face]:
        (tops, lefts) = (range(0, max(side - TILE_OVERLAP, 1), TILE_SIDE - TILE_OVERLAP) for side in view.shape[:2])
        for top, left in product(tops, lefts):
            tile = view[top : top + TILE_SIDE, left : left + TILE_SIDE]
            for face in self._detector.find(tile, (TILE_SIDE, TILE_SIDE), scale, (left / scale, top / scale)):
                # Each tile answers for its own part, which keeps clear of the edges that cut faces in two.
                if _owns(lefts, left, face.box.x * scale) and _owns(tops, top, face.box.y * scale):
                    yield face

    def scan(self, frame: np.ndarray, far: bool = True) -> list[Face]:
        shape = frame.shape[1] / frame.shape[0]
        width, height = min(SCAN_SIZES, key=lambda size: abs(size[0] / size[1] - shape))
        for size in ((width, height), (2 * width, 2 * height))[: 1 + far]:
            view = brightened(fit_inside(frame, *size))
            if faces := self._detector.find(view, size, view.shape[1] / frame.shape[1]):
                return largest_first(faces)
        return []

    def refine(self, image: np.ndarray, face: Face) -> Face:
        # YuNet's landmarks follow only part of a head's roll, so the window is turned until they lie level in it.
        best = self._look(image, face.box, 0) or _Look(face, 0)
        if best.face.confidence < LEVEL_CONFIDENCE:
            probes = filter(None, (self._look(image, face.box, roll) for roll in (-PROBE_DEGREES, PROBE_DEGREES)))
            best = max((best, *probes), key=lambda look: look.face.confidence)
        for _ in range(LEVELLING_STEPS):
            slant = best.face.roll - best.roll
            if abs(slant) < LEVEL_DEGREES:
                break
            step = min(max(slant / ROLL_FOLLOWED, -MOST_STEP_DEGREES), MOST_STEP_DEGREES)
            look = self._look(image, best.face.box, best.roll + step)
            if look is None or look.face.confidence < best.face.confidence - CONFIDENCE_NOISE:
                break
            best = look
        return best.face

    def _look(self, image: np.ndarray, box: Box, roll: float) -> _Look | None:
        matrix = window_on(box, roll, WINDOW_FACE_SIZE, WINDOW_SIDE)
        found = self._detector.find(relit(warp(image, matrix, WINDOW_SIDE)), (WINDOW_SIDE, WINDOW_SIDE), 1)
        faces = (face.moved(cv2.invertAffineTransform(matrix)) for face in found)
        return next((_Look(face, roll) for face in faces if face.box.shift_from(box) < 0.3), None)

    def read(self, image: np.ndarray, face: Face) -> tuple[np.ndarray, np.ndarray]:
        embedding, cues = self._recogniser.read(relit(face.chip(image)))
        length = np.linalg.norm(embedding)
        return embedding / length, np.append(cues, length)

    def liveness(self, image: np.ndarray, face: Face) -> float | None:
        if not has_colour(image):  # the networks take grey skin for print
            return None
        near, wide = self._spoof_tests
        score = near.liveness(image, face.box)
        return score if score > 0.5 else (score + wide.liveness(image, face.box)) / 2


def _owns(starts: range, start: int, centre: float) -> bool:
    margin = TILE_OVERLAP * 0.4  # under half, so that two tiles claim a face on their border, and never none
    return (start == starts[0] or centre > start + margin) and (
        start == starts[-1] or centre < start + TILE_SIDE - margin
    )


def _distinct(faces: list[Face]) -> list[Face]:
    """Of the detections of one face, the most confident."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.confidence):
        if all(face.box.shift_from(other.box) > 0.5 for other in kept):
            kept.append(face)
    return kept
