"""An engine that never does the same work twice. The exams share most of their frames."""

import pickle
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Face


class Remembering(Engine):
    def __init__(self, engine: Engine, file: Path) -> None:
        self.name, self._engine, self._file = engine.name, engine, file
        self._answers = pickle.loads(file.read_bytes()) if file.exists() else {}

    def save(self) -> None:
        self._file.write_bytes(pickle.dumps(self._answers))

    def _ask(self, question: str, image: np.ndarray, *face: Face, **options: bool) -> Any:
        key = question, zlib.crc32(np.ascontiguousarray(image[::7])), face[0].box if face else None, *options.values()
        if key not in self._answers:
            self._answers[key] = getattr(self._engine, question)(image, *face, **options)
        return self._answers[key]

    def detect(self, image: np.ndarray) -> list[Face]:
        return self._ask("detect", image)

    def scan(self, frame: np.ndarray, far: bool = True) -> list[Face]:
        return self._ask("scan", frame, far=far)

    def refine(self, image: np.ndarray, face: Face) -> Face:
        return self._ask("refine", image, face)

    def read(self, image: np.ndarray, face: Face) -> tuple[np.ndarray, np.ndarray]:
        return self._ask("read", image, face)

    def liveness(self, image: np.ndarray, face: Face) -> float | None:
        return self._ask("liveness", image, face)
