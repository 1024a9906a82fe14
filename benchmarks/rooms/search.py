"""Binary codes against exact search, in a gallery of real people that is padded to size."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from proctoring.recognition.pipeline.identify import centroid
from proctoring.recognition.vision.engines import Engine
from proctoring.rooms.codes import BITS, SHORTLIST, CodeIndex, pair_bar
from tests.kit.halls import gallery_of, lfw, london, pointing

SIZE = 100_000


@dataclass(frozen=True)
class Found:
    recall: float
    """Of the pairs that exact search reports, the share that this search reports too."""
    first: float
    """How often its best match is exact search's, whatever the score."""
    milliseconds: float


def enrolled_twice(engine: Engine, faces: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each real person's template, and another from different photos."""
    people = lfw(faces) + london(faces) + pointing(faces)
    first = [centroid(gallery_of(engine, person.enrolment)) for person in people]
    again = [centroid(gallery_of(engine, person.bare[:: len(person.bare) // 4 + 1])) for person in people]
    return np.array(first), np.array(again)


def padded(real: np.ndarray, size: int = SIZE) -> np.ndarray:
    """The real templates, then random ones from a normal distribution with their mean and covariance."""
    drawn = np.random.default_rng(0).multivariate_normal(real.mean(0), np.cov(real.T), size - len(real))
    return np.vstack([real, drawn / np.linalg.norm(drawn, axis=1, keepdims=True)], dtype=np.float32)


class Trial:
    def __init__(self, real: np.ndarray, queries: np.ndarray) -> None:
        self.gallery, self.queries, self.bar = padded(real), queries, pair_bar(SIZE)
        self._exact, self.exact_milliseconds = self._run(lambda query: np.s_[:])
        self.pairs = sum(len(pairs) for _, pairs in self._exact)
        self.false_pairs = sum(len(pairs - {own}) for own, (_, pairs) in enumerate(self._exact))

    def by_codes(self, bits: int = BITS, shortlist: int = SHORTLIST) -> Found:
        index = CodeIndex(bits)
        index.add(range(SIZE), self.gallery)
        found, milliseconds = self._run(lambda query: index.nearest(query, shortlist))
        both = list(zip(found, self._exact, strict=True))
        recall = sum(len(ours[1] & exact[1]) for ours, exact in both) / self.pairs
        return Found(recall, float(np.mean([ours[0] == exact[0] for ours, exact in both])), milliseconds)

    def _run(self, shortlist: Callable) -> tuple[list[tuple[int, set[int]]], float]:
        results, ids, start = [], np.arange(SIZE), time.process_time()
        for query in self.queries:
            chosen = shortlist(query)
            scores, candidates = self.gallery[chosen] @ query, ids[chosen]
            results.append((candidates[scores.argmax()], set(candidates[scores >= self.bar].tolist())))
        return results, (time.process_time() - start) * 1000 / len(self.queries)


def measure(engine: Engine, faces: Path) -> np.ndarray:
    real, queries = enrolled_twice(engine, faces)
    trial = Trial(real, queries)
    found = trial.by_codes()
    print(f"{len(queries)} searches of {SIZE} templates, of which {len(real)} are real")
    print(f"  exact: {trial.exact_milliseconds:.2f} ms, {trial.pairs} pairs, {trial.false_pairs} of them false")
    print(f"  codes: {found.milliseconds:.2f} ms, {found.recall:.1%} of those, same best match {found.first:.1%}")
    scores = queries @ real.T
    own, strangers = scores.diagonal(), scores[~np.eye(len(real), dtype=bool)]
    for size in (len(real), 10_000, SIZE):
        bar = pair_bar(size)
        print(
            f"  at the bar for {size} ({bar:.2f}): {np.mean(own >= bar):.1%} of second enrolments, "
            f"and {np.sum(strangers >= bar)} of {strangers.size} pairs of real strangers"
        )
    return trial.gallery
