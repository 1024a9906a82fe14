"""What happened in each second of an attempt, as runs. Seconds are Unix seconds, and an `end` is exclusive."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby, pairwise

from django.db import models
from django.utils.translation import gettext_lazy as _

from proctoring.recognition.judging.verdicts import Outcome

BLANK = " "
"""Stored for a second that no worker judged."""


class Mark(models.TextChoices):
    """The value is the stored letter. Where records of one layer overlap, the earlier one here wins."""

    MISMATCH = "x", _("Someone else")
    UNCLEAR = "u", _("Could not see")
    NO_FACE = "n", _("No face")
    MATCH = "m", _("Matched")
    PRESENT = "p", _("Face not compared")
    ERROR = "e", _("Our failure")
    LATE = "l", _("Picture sent late")
    UNWATCHED = "-", _("Camera not required")
    GAP = ".", _("No picture arrived")


@dataclass(frozen=True)
class Run:
    start: int
    end: int
    mark: Mark

    @property
    def seconds(self) -> int:
        return self.end - self.start


@dataclass(frozen=True)
class Timeline:
    start: int
    end: int
    runs: tuple[Run, ...]
    """In order, and covering every second once."""

    @property
    def seconds(self) -> int:
        return self.end - self.start

    def totals(self) -> Counter[Mark]:
        totals: Counter[Mark] = Counter()
        for run in self.runs:
            totals[run.mark] += run.seconds
        return totals


def second_of(moment: datetime) -> int:
    return int(moment.timestamp())


def moment_of(second: float) -> datetime:
    return datetime.fromtimestamp(second, UTC)


def marks_of(outcomes: Mapping[int, Outcome], compared: bool = True) -> dict[int, Mark]:
    """A face that there is nothing to compare with may be in plain view, so it is not "could not see"."""
    return {
        second: Mark.PRESENT if outcome is Outcome.UNCLEAR and not compared else Mark[outcome.name]
        for second, outcome in outcomes.items()
    }


def write_marks(start: int, marks: str, written: Mapping[int, Mark]) -> str:
    """`marks`, which begin at `start`, with these seconds written in."""
    for second, mark in written.items():
        at = second - start
        if at >= 0:
            marks = marks[:at].ljust(at, BLANK) + mark.value + marks[at + 1 :]
    return marks


def read_marks(start: int, marks: str) -> Iterator[Run]:
    for letter, same in groupby(marks):
        end = start + len(list(same))
        if letter != BLANK:
            yield Run(start, end, Mark(letter))
        start = end


def flatten(layers: Sequence[Iterable[Run]], start: int, end: int) -> Timeline:
    """Lay records over a gap that lasts from `start` to `end`. An earlier layer hides a later one."""
    order = {mark: place for place, mark in enumerate(Mark)}
    changes: defaultdict[int, list[tuple[tuple[int, int, Mark], int]]] = defaultdict(list)
    for depth, layer in enumerate([*layers, [Run(start, end, Mark.GAP)]]):
        for record in layer:
            if max(record.start, start) < min(record.end, end):
                key = depth, order[record.mark], record.mark
                changes[max(record.start, start)].append((key, 1))
                changes[min(record.end, end)].append((key, -1))
    runs: list[Run] = []
    active: Counter[tuple[int, int, Mark]] = Counter()
    for edge, following in pairwise(sorted(changes)):
        for key, change in changes[edge]:
            active[key] += change
        mark = min(key for key, count in active.items() if count)[2]
        runs.append(Run(runs.pop().start if runs and runs[-1].mark is mark else edge, following, mark))
    return Timeline(start, end, tuple(runs))
