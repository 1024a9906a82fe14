"""Naming the faces in one picture, from among many people."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from proctoring.recognition.judging.gallery import Gallery, require_engine
from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.pipeline.looking import recognise
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Box

Name = TypeVar("Name", bound=Hashable)

MOST_FACES = 500
SHORTLIST = 8


class TooManyFaces(ValueError):
    pass


@dataclass(frozen=True)
class Naming:
    """When one face among many is given a name. A wrong name costs more than a missing one."""

    least_score: float = 0.37
    """For a masked or tiny face, among up to `small_crowd` people."""
    small_crowd: int = 50
    rise_per_tenfold: float = 0.05
    """Ten times as many strangers reach each step of this size lower."""
    clarity_share: float = 0.7
    """Clear pictures raise a look-alike's score too, so the bar is this share of what the two pictures allow."""
    highest_bar: float = 0.56
    least_lead: float = 0.11
    """Over the next person who has no face yet."""

    def bar(self, clarity: float, people: int) -> float:
        crowding = self.rise_per_tenfold * math.log10(max(people / self.small_crowd, 1))
        return max(self.least_score + crowding, min(self.clarity_share * clarity, self.highest_bar))


NAMING = Naming()


@dataclass(frozen=True)
class Named(Generic[Name]):
    seen: Recognition
    name: Name | None
    score: float
    """Against the nearest person, whether or not the face is named."""

    @property
    def box(self) -> list[int]:
        return corner_box(self.seen.face.box)


def corner_box(box: Box) -> list[int]:
    """Left, top, width and height."""
    left, top = max(box.x - box.width / 2, 0), max(box.y - box.height / 2, 0)
    return [round(value) for value in (left, top, box.x + box.width / 2 - left, box.y + box.height / 2 - top)]


def centroid(gallery: Gallery) -> np.ndarray:
    """One template for all of a person's poses."""
    total: np.ndarray = gallery.templates.sum(axis=0)
    return total / np.linalg.norm(total)


class Crowd(Generic[Name]):
    """The people who may be in a picture."""

    def __init__(self, policy: Policy, galleries: Mapping[Name, Gallery]) -> None:
        self.policy, self.names, self.galleries = policy, list(galleries), list(galleries.values())
        self.centroids = np.array([centroid(gallery) for gallery in self.galleries])

    def identify(self, engine: Engine, image: np.ndarray) -> list[Named[Name]]:
        """Every face, from left to right."""
        require_engine(engine.name, *self.galleries)
        faces = sorted(engine.detect(image), key=lambda face: face.box.x)
        if len(faces) > MOST_FACES:
            raise TooManyFaces(f"The picture has more than {MOST_FACES} faces.")
        return self.name([recognise(engine, image, face) for face in faces])

    def name(self, faces: Sequence[Recognition]) -> list[Named[Name]]:
        """One to one, surest first. A face whose nearest person is taken stays unknown: it gets no second choice."""
        if not self.galleries:
            return [Named(seen, None, 0.0) for seen in faces]
        rankings = [self._ranking(seen) for seen in faces]
        named: dict[int, int] = {}
        taken: set[int] = set()
        for face in sorted(range(len(faces)), key=lambda face: rankings[face][0], reverse=True):
            (score, person), *others = rankings[face]
            rival = next((score for score, other in others if other not in taken), others[-1][0] if others else -1)
            bar = NAMING.bar(faces[face].clarity * self.galleries[person].clarity, len(self.galleries))
            if person not in taken and score >= bar and score - rival >= NAMING.least_lead:
                named[face] = person
                taken.add(person)
        return [
            Named(seen, self.names[named[face]] if face in named else None, rankings[face][0][0])
            for face, seen in enumerate(faces)
        ]

    def _ranking(self, seen: Recognition) -> list[tuple[float, int]]:
        nearest = np.argsort(self.centroids @ seen.template)[-SHORTLIST:].tolist()
        return sorted(((seen.score(self.policy, self.galleries[person]), person) for person in nearest), reverse=True)
