"""A timeline as a lane for each kind of second, so that position and not colour tells them apart."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from typing import NamedTuple

from proctoring.attempts.timeline import Mark, Timeline

COLUMNS = 300
"""However long the attempt."""
HEIGHT = 10
LEAST_HEIGHT = 3
"""One second in three days still shows."""
LANE_ORDER = (Mark.MATCH, *(mark for mark in Mark if mark is not Mark.MATCH))


class Bar(NamedTuple):
    """In columns. Its height is the share of their time that had this mark."""

    left: int
    width: int
    height: int


@dataclass(frozen=True)
class Lane:
    mark: Mark
    seconds: int
    bars: tuple[Bar, ...]

    @property
    def path(self) -> str:
        return "".join(f"M{left} {HEIGHT}v-{height}h{width}v{height}z" for left, width, height in self.bars)


def lanes_of(timeline: Timeline) -> list[Lane]:
    # In units of 1/COLUMNS of a second a column is `span` wide, so every edge is a whole number.
    span = timeline.seconds
    filled: defaultdict[Mark, list[int]] = defaultdict(lambda: [0] * COLUMNS)
    for run in timeline.runs:
        start, end = (run.start - timeline.start) * COLUMNS, (run.end - timeline.start) * COLUMNS
        for column in range(start // span, ceil(end / span)):
            filled[run.mark][column] += min(end, (column + 1) * span) - max(start, column * span)
    totals = timeline.totals()
    return [Lane(mark, totals[mark], tuple(_bars(filled[mark], span))) for mark in LANE_ORDER if mark in filled]


def share_through(timeline: Timeline, second: float) -> float:
    return min(1, max(0, (second - timeline.start) / max(1, timeline.seconds)))


def _bars(filled: list[int], span: int) -> Iterator[Bar]:
    left = 0
    for height, same in groupby(units and max(LEAST_HEIGHT, round(HEIGHT * units / span)) for units in filled):
        width = len(list(same))
        if height:
            yield Bar(left, width, height)
        left += width
