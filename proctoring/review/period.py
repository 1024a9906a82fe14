"""What became of the attempts that began in a period, by course and exam. The page and the file both read this."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from statistics import median

from django.db.models import Count, F, Max, Min, QuerySet, Sum
from django.db.models.functions import Coalesce, TruncDate
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Attempt, Cause, Exam, Incident, Result
from proctoring.attempts.models.incident_kinds import KINDS, RANK_STEP
from proctoring.people.models import Course
from proctoring.recognition.judging.verdicts import IncidentKind
from proctoring.review.cases import NEEDS_A_LOOK
from proctoring.review.models import CaseState, Decision
from proctoring.review.rates import Tally, finished

ENDINGS: dict[str, str | Promise] = {
    Result.CLEAR: Result.CLEAR.label,
    Result.CONFIRMED: Result.CONFIRMED.label,
    **{kind: format_lazy(_("Flagged: {kind}"), kind=label) for kind, label in Incident.KINDS.items()},
    "unseen": _("Incomplete: Could not see"),
    "ours": _("Incomplete: Our failure"),
    Result.INCOMPLETE: _("Incomplete: Another cause"),
}
"""Each attempt has one: a flagged one that of its worst incident, and an incomplete one that of its cause."""
_OF_CAUSE: dict[str, str] = {
    Cause.SELDOM_SEEN: "unseen",
    Cause.OURS: "ours",
    Cause.MISMATCH_OPEN: "ours",
    Cause.SERVICE_FAILED: "ours",
}
_RULINGS = sorted({*Decision.Kind.values} - {Decision.Kind.OPENED, Decision.Kind.REOPENED})
_OF_RANK = {about.rank: str(kind) for kind, about in KINDS.items()}


@dataclass
class PeriodFigures:
    tally: Tally = field(default_factory=Tally)
    endings: Counter[str] = field(default_factory=Counter)
    staged: int = 0
    unreviewed: int = 0
    """Flagged, incomplete or opened by staff, with no decision yet."""
    waits: list[int] = field(default_factory=list)
    """For each attempt with a sitting, the seconds from arriving to getting in, over all of its sittings."""
    to_decision: list[float] = field(default_factory=list)
    """Seconds from an attempt's end to the first decision on it."""
    to_closing: list[float] = field(default_factory=list)

    def add(self, other: "PeriodFigures") -> None:
        self.tally.update(other.tally)
        self.endings.update(other.endings)
        self.staged, self.unreviewed = self.staged + other.staged, self.unreviewed + other.unreviewed
        self.waits += other.waits
        self.to_decision += other.to_decision
        self.to_closing += other.to_closing

    @property
    def minutes_lost(self) -> float:
        return round(sum(self.waits) / 60, 1)

    @property
    def could_not_see(self) -> int:
        return self.endings[IncidentKind.UNVERIFIED] + self.endings["unseen"]

    @property
    def median_wait(self) -> int | None:
        return _median(self.waits)

    @property
    def median_to_decision(self) -> int | None:
        return _median(self.to_decision)

    @property
    def median_to_closing(self) -> int | None:
        return _median(self.to_closing)


@dataclass
class CourseFigures:
    course: Course
    figures: PeriodFigures = field(default_factory=PeriodFigures)
    exams: list[tuple[Exam, PeriodFigures]] = field(default_factory=list)


@dataclass(frozen=True)
class PeriodReport:
    overall: PeriodFigures
    courses: list[CourseFigures]


def in_period(attempts: QuerySet[Attempt], first: date, last: date) -> QuerySet[Attempt]:
    """Those with a result that began on these days of the current time zone, each with when it `began`."""
    start, end = (timezone.make_aware(datetime.combine(day, time.min)) for day in (first, last + timedelta(days=1)))
    return finished(attempts).alias(began=Coalesce("started_at", "created_at")).filter(began__gte=start, began__lt=end)


def by_day(attempts: QuerySet[Attempt]) -> list[tuple[date, int]]:
    """For attempts that come from `in_period`."""
    return sorted(attempts.values_list(TruncDate(F("began"))).annotate(Count("pk")))


def report_on(attempts: QuerySet[Attempt]) -> PeriodReport:
    by_exam: defaultdict[int, PeriodFigures] = defaultdict(PeriodFigures)
    groups = attempts.values_list("exam", "staged", "result", "cause", F("severity") / RANK_STEP, "case__state")
    for exam, staged, result, cause, rank, state, count in groups.annotate(Count("pk")):
        figures = by_exam[exam]
        figures.tally.count(result, state, count)
        ending = _OF_RANK.get(rank) if result == Result.FLAGGED else _OF_CAUSE.get(cause)
        figures.endings[ending or result] += count
        figures.staged += count * staged
        is_new = state in {None, CaseState.NEW} and result in NEEDS_A_LOOK
        figures.unreviewed += count * (is_new or state == CaseState.OPENED)
    waits = attempts.values("pk").annotate(waited=Sum("sittings__waited_seconds")).filter(waited__isnull=False)
    for exam, seconds in waits.values_list("exam", "waited"):
        by_exam[exam].waits.append(seconds)
    ended = Coalesce("ended_at", Max("sittings__closed_at"), "started_at", "created_at")
    decided = attempts.filter(case__decisions__kind__in=_RULINGS).values("pk")
    timed = decided.annotate(end=ended, first=Min("case__decisions__at"))
    for exam, end, first, closed, state in timed.values_list("exam", "end", "first", "case__closed_at", "case__state"):
        by_exam[exam].to_decision.append(max(0, (first - end).total_seconds()))
        by_exam[exam].to_closing += [max(0, (closed - end).total_seconds())] if closed else []
        by_exam[exam].unreviewed -= state == CaseState.OPENED  # opened again, after a decision

    overall, courses = PeriodFigures(), dict[int, CourseFigures]()
    exams = Exam.objects.filter(pk__in=by_exam).select_related("course")
    for exam in exams.order_by("course__title", "course", "title", "pk"):
        course = courses.setdefault(exam.course_id, CourseFigures(exam.course))
        course.exams.append((exam, by_exam[exam.pk]))
        course.figures.add(by_exam[exam.pk])
        overall.add(by_exam[exam.pk])
    return PeriodReport(overall, list(courses.values()))


def histogram(values: Iterable[float], edges: Sequence[int]) -> list[int]:
    """How many lie below the first edge, from each edge to the next, and from the last on."""
    counts = Counter(bisect_right(edges, value) for value in values)
    return [counts[place] for place in range(len(edges) + 1)]


def _median(seconds: Sequence[float]) -> int | None:
    return round(median(seconds)) if seconds else None
