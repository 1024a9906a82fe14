"""The default engine: YuNet, SFace and MiniFASNet on OpenVINO."""

from pathlib import Path

import cv2
import numpy as np

from proctoring.vision import weights
from proctoring.vision.faces import CHIP_SIDE, Face, largest_first, warp
from proctoring.vision.images import LIVE_SIZE, fit_inside
from proctoring.vision.light import brightened
from proctoring.vision.minifasnet import MiniFASNet
from proctoring.vision.runtime import compile_network, core
from proctoring.vision.yunet import YuNet

SCAN_SIZE = (160, 120)  # finds faces down to a fourteenth of the frame's width
WINDOW_SIDE = 128
WINDOW_FACE_SIZE = 72
TILE_SIDE = 320
TILE_OVERLAP = 96  # a face too large for the overlap is found whole at the next scale
LONGEST_SIDE = 4096


class SFaceEngine:
    name = "sface"

    def __init__(self, models: Path) -> None:
        self._detector = YuNet(models / weights.YUNET.name)
        self._recogniser = compile_network(core().read_model(models / weights.SFACE.name), CHIP_SIDE, CHIP_SIDE)
        self._spoof_tests = (
            MiniFASNet(models / weights.MINIFASNET_NEAR.name, context=2.7),
            MiniFASNet(models / weights.MINIFASNET_WIDE.name, context=4.0),
        )

    def detect(self, image: np.ndarray) -> list[Face]:
        # Tiles of one size, at scales a third apart, bound the memory and need one compiled network.
        view, found = brightened(fit_inside(image, LONGEST_SIDE, LONGEST_SIDE)), []
        while True:
            found += self._find_in_tiles(view, view.shape[1] / image.shape[1])
            if max(view.shape) <= TILE_SIDE:
                break
            side = max(view.shape) // 3
            view = fit_inside(view, side, side)
        distinct: list[Face] = []
        for face in sorted(found, key=lambda face: -face.confidence):
            if all(face.box.shift_from(other.box) > 0.5 for other in distinct):
                distinct.append(face)
        return largest_first([self.refine(image, face) for face in distinct])

    def _find_in_tiles(self, view: np.ndarray, scale: float) -> list[Face]:
        tops, lefts = (range(0, max(side - TILE_OVERLAP, 1), TILE_SIDE - TILE_OVERLAP) for side in view.shape[:2])
        return [
            face
            for top in tops
            for left in lefts
            for face in self._detector.find(
                view[top : top + TILE_SIDE, left : left + TILE_SIDE],
                (TILE_SIDE, TILE_SIDE),
                scale,
                (left / scale, top / scale),
            )
        ]

    def scan(self, frame: np.ndarray) -> list[Face]:
        for size in (SCAN_SIZE, LIVE_SIZE):
            view = brightened(fit_inside(frame, *size))
            if faces := self._detector.find(view, size, view.shape[1] / frame.shape[1]):
                return largest_first(faces)
        return []

    def refine(self, image: np.ndarray, face: Face) -> Face:
        scale = WINDOW_FACE_SIZE / face.box.size
        left, top = (centre - WINDOW_SIDE / 2 / scale for centre in face.box[:2])
        window = warp(image, np.array([[scale, 0, -left * scale], [0, scale, -top * scale]]), WINDOW_SIDE)
        found = self._detector.find(brightened(window, window[32:96, 32:96]), window.shape[:2], scale, (left, top))
        return next((better for better in found if better.box.shift_from(face.box) < 0.3), face)

    def embed(self, image: np.ndarray, face: Face) -> np.ndarray:
        chip = face.chip(image)
        template = self._recogniser(cv2.cvtColor(brightened(chip, chip[30:100, 28:84]), cv2.COLOR_BGR2RGB))[0][0]
        return template / np.linalg.norm(template)

    def liveness(self, image: np.ndarray, face: Face) -> float:
        return sum(test.liveness(image, face.box) for test in self._spoof_tests) / len(self._spoof_tests)
