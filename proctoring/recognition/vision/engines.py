"""The one interface that both recognisers meet. Images are 8-bit BGR arrays."""

from typing import Protocol

import numpy as np

from proctoring.recognition.vision.faces import Face


class Engine(Protocol):
    name: str

    def detect(self, image: np.ndarray) -> list[Face]:
        """Every face in a picture of any size, largest first."""

    def scan(self, frame: np.ndarray, far: bool = True) -> list[Face]:
        """The faces near a webcam, largest first. Cheaper than `detect`, and its landmarks are rougher.

        If it finds none, `far` has it look for smaller ones, at four times the cost.
        """

    def refine(self, image: np.ndarray, face: Face) -> Face:
        """The same face, with landmarks that are good enough to recognise it by, however far the head leans."""

    def read(self, image: np.ndarray, face: Face) -> tuple[np.ndarray, np.ndarray]:
        """The face's template, and the cues from which its clarity is predicted."""

    def embed(self, image: np.ndarray, face: Face) -> np.ndarray:
        """A template of unit length. The dot product of two, from one engine, says how alike the faces are."""
        return self.read(image, face)[0]

    def liveness(self, image: np.ndarray, face: Face) -> float | None:
        """From 0 for a printed or displayed face to 1 for a real one, or None if this engine cannot tell."""
