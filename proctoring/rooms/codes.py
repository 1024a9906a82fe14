"""Templates as binary codes, which narrow a large gallery down to a few that are worth comparing exactly."""

import math
from collections.abc import Collection, Sequence
from functools import cache

import numpy as np

DIMENSIONS = 128
BITS = 512
SHORTLIST = 32

PAIR_SCORE = 0.46
PAIR_RISE_PER_TENFOLD = 0.04


def pair_bar(gallery_size: int) -> float:
    """The score that makes two enrolments a likely pair. The more strangers there are, the closer the closest is."""
    return PAIR_SCORE + PAIR_RISE_PER_TENFOLD * math.log10(max(gallery_size, 100))


@cache
def _planes(bits: int) -> np.ndarray:
    """Random, and at right angles within each block, which estimates an angle better than independent planes do."""
    blocks = np.random.default_rng(0).standard_normal((math.ceil(bits / DIMENSIONS), DIMENSIONS, DIMENSIONS))
    return np.hstack(list(np.linalg.qr(blocks).Q))[:, :bits].astype(np.float32)


class CodeIndex:
    """A bit says on which side of a plane a template lies, so the bits that differ measure the angle between two."""

    def __init__(self, bits: int = BITS) -> None:
        """`bits` is a multiple of 64."""
        self.ids: set[int] = set()
        self._planes = _planes(bits)
        self._ids, self._codes = np.empty(0, np.int64), np.empty((bits // 64, 0), np.uint64)

    def add(self, ids: Sequence[int], templates: np.ndarray) -> None:
        self._ids = np.append(self._ids, np.array(ids, np.int64))
        self._codes = np.hstack([self._codes, self._encode(templates)])
        self.ids.update(ids)

    def remove(self, ids: Collection[int]) -> None:
        kept = ~np.isin(self._ids, list(ids))
        self._ids, self._codes = self._ids[kept], self._codes.compress(kept, axis=1)
        self.ids.difference_update(ids)

    def nearest(self, template: np.ndarray, count: int = SHORTLIST) -> list[int]:
        """Nearest first, and of equals the one that was added first."""
        distances = np.bitwise_count(self._codes ^ self._encode(template[None])).sum(axis=0, dtype=np.uint16)
        nearest: list[int] = self._ids[np.argsort(distances, kind="stable")[:count]].tolist()
        return nearest

    def _encode(self, templates: np.ndarray) -> np.ndarray:
        """A column of words for each template, so that a search runs along rows."""
        return np.packbits(templates @ self._planes > 0, axis=1).view(np.uint64).T.copy()
