"""Templates as binary codes, which narrow a large gallery down to a few that are worth comparing exactly."""

import math
from collections.abc import Collection, Sequence
from functools import cache

import faiss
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
        self.ids: set[int] = set()
        self._bits, self._index = bits, faiss.IndexBinaryIDMap(faiss.IndexBinaryFlat(bits))

    def add(self, ids: Sequence[int], templates: np.ndarray) -> None:
        self._index.add_with_ids(self._codes(templates), np.array(ids, np.int64))
        self.ids.update(ids)

    def remove(self, ids: Collection[int]) -> None:
        if ids:
            self._index.remove_ids(faiss.IDSelectorBatch(np.array(list(ids), np.int64)))
            self.ids.difference_update(ids)

    def nearest(self, template: np.ndarray, count: int = SHORTLIST) -> list[int]:
        faiss.omp_set_num_threads(1)
        _, [ids] = self._index.search(self._codes(template[None]), count)
        return [found for found in ids.tolist() if found >= 0]

    def _codes(self, templates: np.ndarray) -> np.ndarray:
        return np.packbits(templates @ _planes(self._bits) > 0, axis=1)
