"""How often attempts are flagged, and what people then make of the flags."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, QuerySet
from django.db.models.functions import TruncMonth

from proctoring.attempts.models import Attempt, Exam, Incident, Result
from proctoring.review.models import CaseState

MOST_EXAMS = 20


@dataclass(frozen=True)
class Tally:
    results: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    """The states of the flagged attempts' cases."""
    other_outcomes: Counter[str] = field(default_factory=Counter)
    """Of the cases on incomplete attempts, and those that staff opened."""

    def count(self, result: str, state: str, attempts: int) -> None:
        self.results[result] += attempts
        (self.outcomes if result == Result.FLAGGED else self.other_outcomes)[state] += attempts

    def update(self, other: "Tally") -> None:
        self.results.update(other.results)
        self.outcomes.update(other.outcomes)
        self.other_outcomes.update(other.other_outcomes)

    @property
    def attempts(self) -> int:
        return self.results.total()

    @property
    def flagged(self) -> int:
        return self.results[Result.FLAGGED]

    @property
    def percent_flagged(self) -> float:
        return 100 * self.flagged / max(1, self.attempts)

    @property
    def cleared(self) -> int:
        return self.outcomes[CaseState.CLEARED] + self.outcomes[CaseState.DISMISSED]

    @property
    def upheld(self) -> int:
        return self.outcomes[CaseState.UPHELD]

    @property
    def upheld_unflagged(self) -> int:
        return self.other_outcomes[CaseState.UPHELD]

    @property
    def undecided(self) -> int:
        return self.flagged - self.cleared - self.upheld


@dataclass(frozen=True)
class Rates:
    overall: Tally
    by_kind: list[tuple[Any, Tally]]
    by_month: list[tuple[Any, Tally]]
    by_exam: list[tuple[Any, Tally]]
    """Those with the most flags."""
    staged: int


def finished(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    return attempts.exclude(result__in=[Result.NOT_STARTED, Result.RUNNING])


def rates_of(attempts: QuerySet[Attempt]) -> Rates:
    sat = finished(attempts)
    grouped = sat.annotate(month=TruncMonth("created_at")).values_list(
        "month", "exam", "staged", "result", "case__state"
    )
    groups = list(grouped.annotate(Count("pk")))
    by_month = _tallies((month, *rest) for month, _exam, _staged, *rest in groups)
    by_exam = _tallies((exam, *rest) for _month, exam, _staged, *rest in groups)
    counted = sat.filter(result=Result.FLAGGED, incidents__standing=Incident.Standing.COUNTS)
    by_kind = _tallies(
        counted.values_list("incidents__kind", "result", "case__state").annotate(Count("pk", distinct=True))
    )
    most = sorted(by_exam, key=lambda exam: (-by_exam[exam].flagged, -by_exam[exam].upheld_unflagged, exam))[
        :MOST_EXAMS
    ]
    exams = Exam.objects.select_related("course").in_bulk(most)
    return Rates(
        overall=_tallies((None, *group[3:]) for group in groups)[None],
        by_kind=[(label, by_kind[kind]) for kind, label in Incident.KINDS.items() if kind in by_kind],
        by_month=[(month, by_month[month]) for month in sorted(by_month, reverse=True)],
        by_exam=[(exams[exam], by_exam[exam]) for exam in most],
        staged=sum(count for _month, _exam, staged, *_rest, count in groups if staged),
    )


def _tallies(groups: Iterable[tuple[Any, ...]]) -> defaultdict[Any, Tally]:
    tallies: defaultdict[Any, Tally] = defaultdict(Tally)
    for key, result, state, count in groups:
        tallies[key].count(result, state, count)
    return tallies
