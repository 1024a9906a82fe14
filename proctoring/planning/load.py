"""How many students may sit at once, beside how many the workers hold. Workers serve every platform."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from celery import current_app
from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from proctoring.attempts.models import Exam
from proctoring.people.models import Membership, Role
from proctoring.planning.coming import coming
from proctoring.planning.models import WorkerCount

STUDENTS_A_WORKER = {"frames": 68.5, "checks": 495}
"""By queue, as in the sizing table of docs/evidence/performance.md."""
CROWDING, LEAST_SHARE = 3, 0.1
"""In a long window, three times an even share sit at once, and at least a tenth: many leave it to the last evening."""
USUAL_LENGTH, USUAL_WINDOW = timedelta(hours=2), timedelta(days=7)
"""For an exam with no time limit, and for one with only a closing time."""
ANSWER_SECONDS = 3
COUNT_LIFE = timedelta(minutes=10)


class Turnout(NamedTuple):
    """The students who are assumed to be sitting one exam throughout a stretch of time."""

    start: datetime
    end: datetime
    students: int


@dataclass(frozen=True)
class Peak:
    """The worst moment of one exam, for the queue that is then shortest of workers."""

    exam_id: int
    queue: str
    students: int
    workers: int | None
    """None if they have not been counted lately."""

    @property
    def needed(self) -> int:
        return ceil(self.students / STUDENTS_A_WORKER[self.queue])

    @property
    def held(self) -> int:
        return int((self.workers or 0) * STUDENTS_A_WORKER[self.queue])

    @property
    def is_too_high(self) -> bool:
        return self.workers is not None and self.needed > self.workers

    @property
    def strain(self) -> tuple[bool, float]:
        return self.is_too_high, self.students / STUDENTS_A_WORKER[self.queue] / (self.workers or 1)


def turnout_at(exam: Exam, students: int) -> Turnout | None:
    """None for an exam with no dates."""
    length = exam.time_limit or USUAL_LENGTH
    if exam.closes_at is None:
        return Turnout(exam.opens_at, exam.opens_at + length, students) if exam.opens_at else None
    start = exam.opens_at or exam.closes_at - USUAL_WINDOW
    if start >= exam.closes_at:
        return None
    share = min(1, max(LEAST_SHARE, CROWDING * length / (exam.closes_at - start)))
    return Turnout(start, exam.closes_at, ceil(round(students * share, 6)))


def most_during(stretches: Iterable[Turnout], turnouts: Iterable[Turnout]) -> list[int]:
    """For each stretch, the most students that these turnouts add up to at one moment of it."""
    stretches, changes = list(stretches), Counter[datetime]()
    for turnout in turnouts:
        changes[turnout.start] += turnout.students
        changes[turnout.end] -= turnout.students
    moments = sorted({*changes, *(stretch.start for stretch in stretches)})
    sitting = list(accumulate(changes[moment] for moment in moments))
    return [max(sitting[bisect_left(moments, it.start) : bisect_left(moments, it.end)]) for it in stretches]


def peaks_of(exam_ids: set[int]) -> dict[int, Peak]:
    """For those of these exams that have a time ahead. Of other exams it gives away nothing but the sum."""
    now, dated = timezone.now(), coming(Exam.objects.exclude(opens_at=None, closes_at=None))
    seats = Membership.objects.filter(role=Role.STUDENT, course__in=dated.values("course"))
    sizes = dict(seats.values_list("course").annotate(Count("pk")))
    found = {exam: turnout_at(exam, sizes.get(exam.course_id, 0)) for exam in dated.select_related(None)}
    turnouts = {exam: it._replace(start=max(now, it.start)) for exam, it in found.items() if it and it.end > now}
    own, workers = {exam.pk: turnout for exam, turnout in turnouts.items() if exam.pk in exam_ids}, live_workers()
    peaks: dict[int, list[Peak]] = {exam: [] for exam in own}
    for queue in STUDENTS_A_WORKER:
        served = [turnout for exam, turnout in turnouts.items() if queue == "checks" or not exam.start_only]
        for exam_id, students in zip(own, most_during(own.values(), served), strict=True):
            peaks[exam_id].append(Peak(exam_id, queue, students, getattr(workers, queue, None)))
    return {exam: max(both, key=lambda peak: peak.strain) for exam, both in peaks.items()}


def live_workers() -> WorkerCount | None:
    if settings.SAMEFACE_EMBEDDED:  # the web process does the work
        return WorkerCount(frames=1, checks=1)
    return WorkerCount.objects.filter(at__gt=timezone.now() - COUNT_LIFE).first()


def count_workers() -> None:
    """Asks them all, and waits for their answers. A page reads what this stored."""
    answers = current_app.control.inspect(timeout=ANSWER_SECONDS).active_queues() or {}
    served = Counter(queue["name"] for queues in answers.values() for queue in queues)
    counts = {queue: served[queue] for queue in STUDENTS_A_WORKER}
    WorkerCount.objects.update_or_create(pk=1, defaults={**counts, "at": timezone.now()})
