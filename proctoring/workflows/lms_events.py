"""What an LMS tells us. Any of it may arrive twice, late or out of order."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.models import Attempt, Exam, Outage, Result, Sitting
from proctoring.attempts.results import lock
from proctoring.attempts.timeline import moment_of
from proctoring.audit.changes import Change, changes_to
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.times import day
from proctoring.people.models import Course, Person, Platform
from proctoring.workflows.results import refresh_result
from proctoring.workflows.sittings import close_sitting

BEFORE_RESET = " before reset "
"""In the LMS id of an exam that a reset replaced."""


def note_exam(course: Course, lms_id: str, title: str = "") -> Exam:
    stated = {"title": title[:255]} if title else {}
    new = stated | course.platform.exam_defaults
    return Exam.objects.update_or_create(course=course, lms_id=lms_id, defaults=stated, create_defaults=new)[0]


@dataclass(frozen=True)
class Times:
    """A quiz's own, without any student's or group's overrides."""

    opens_at: datetime | None
    closes_at: datetime | None
    time_limit: timedelta | None


def note_times(exam: Exam, times: Times) -> None:
    if any(getattr(exam, name) != value for name, value in asdict(times).items()):
        Exam.objects.filter(pk=exam.pk).update(**asdict(times))
        vars(exam).update(asdict(times))


@transaction.atomic
def switch_exam(
    course: Course, lms_id: str, title: str, enabled: bool, copied_from: str = "", by: Person | None = None
) -> Exam:
    known = course.exams.filter(lms_id=lms_id).exists()
    exam = note_exam(course, lms_id, title)
    originals = Exam.objects.filter(course__platform=course.platform_id, lms_id=copied_from)
    settings = originals.values(*Exam.SETTINGS).first() if copied_from and not exam.attempts.exists() else None
    # A quiz that Sameface first hears of here was not proctored before.
    changes = [Change(gettext_lazy("Proctoring"), known and exam.enabled, enabled), *changes_to(exam, **settings or {})]
    Exam.objects.filter(pk=exam.pk).update(enabled=enabled, open_until=None, **settings or {})
    record(by, Action.CHANGED_SETTINGS, exam, platform=course.platform, changes=changes)
    exam.refresh_from_db()
    return exam


@transaction.atomic
def open_to_all(exam: Exam, at: datetime, until: datetime | None, by: Person | None) -> None:
    """Notes that the LMS lets everyone in. With no `until`, it requires Sameface again."""
    change = Change(
        gettext_lazy("Open to everyone"), exam.open_until is not None and exam.open_until > at, until is not None
    )
    Exam.objects.filter(pk=exam.pk).update(open_until=until)
    if change.old or change.new:
        record(by, Action.CHANGED_SETTINGS, exam, platform=exam.course.platform, changes=[change])
    if until:
        excuse_running(exam.attempts.all(), at, opened_to_all=True)


def open_site(platform: Platform, at: datetime, until: datetime | None, by: Person | None) -> None:
    """Notes that the outage switch opens every proctored quiz. With no `until`, it was ended early."""
    if until:
        excuse_running(
            Attempt.objects.filter(exam__course__platform=platform, exam__enabled=True), at, site_opened=True
        )
    was = Platform.objects.get(pk=platform.pk).open_until
    change = Change(gettext_lazy("Outage switch on until"), was if was and was > at else None, until)
    Platform.objects.filter(pk=platform.pk).update(open_until=until)
    if change.old or change.new:
        record(by, Action.CHANGED_SETTINGS, platform, platform=platform, changes=[change])


def excuse_running(attempts: QuerySet[Attempt], at: datetime, **facts: bool) -> None:
    """Students who were sitting when the gate was taken away may turn the camera off."""
    for attempt in attempts.filter(Q(ended_at=None) | Q(ended_at__gt=at), started_at__lte=at).order_by("pk"):
        confirm(attempt, started_at=None, ended_at=None, **facts)


@transaction.atomic
def remove_exam(exam: Exam, at: datetime, removal: Exam.Removal, by: Person | None) -> None:
    """Keeps the records, and ends the attempts that the LMS no longer has."""
    if exam.removed_at:
        return
    Exam.objects.filter(pk=exam.pk).update(enabled=False, open_until=None, removal=removal, removed_at=at)
    record(by, Action.CHANGED_SETTINGS, exam, platform=exam.course.platform, detail=removal.label)
    for attempt in exam.attempts.filter(ended_at=None).exclude(result=Result.NOT_STARTED).order_by("pk"):
        confirm(attempt, ended_at=at, abandoned=True)


@transaction.atomic
def reset_exam(exam: Exam, at: datetime, by: Person | None) -> None:
    """The attempts so far stay with this exam, and a new one with the same settings takes its place."""
    later = exam.attempts.filter(Q(started_at__gt=at) | Q(started_at=None, created_at__gt=at))
    if exam.removed_at or not exam.attempts.exclude(pk__in=later).exists():
        return
    same = Exam.objects.filter(pk=exam.pk)
    kept = same.values("course_id", "lms_id", "title", "enabled", *Times.__annotations__, *Exam.SETTINGS).get()
    title = _("%(title)s (until %(day)s)") % {"title": exam.title[:220], "day": day(at)}
    same.update(lms_id=f"{exam.lms_id[:220]}{BEFORE_RESET}{exam.pk}", title=title)
    later.update(exam=Exam.objects.create(**kept))
    remove_exam(same.get(), at, Exam.Removal.RESET, by)


def exam_at(course: Course, lms_id: str, title: str, at: datetime) -> Exam:
    """The exam that this quiz was at that time, which a reset may since have replaced."""
    earlier = course.exams.filter(lms_id__startswith=lms_id[:220] + BEFORE_RESET, removed_at__gte=at)
    return earlier.order_by("removed_at").first() or note_exam(course, lms_id, title)


@transaction.atomic
def attempt_to_sit(exam: Exam, person: Person, number: int) -> Attempt:
    """An LMS may reuse the number of an attempt that was deleted, so one that has ended is never sat again."""
    _one_at_a_time(person)
    return _numbered(exam, person, number, ended_at=None) or _new_attempt(exam, person, number)


@transaction.atomic
def reported_attempt(exam: Exam, person: Person, number: int, lms_id: str) -> Attempt:
    """Binds the LMS's id to the attempt that the student launched, or to a new one if they never did."""
    _one_at_a_time(person)
    if known := exam.attempts.filter(person=person, lms_id=lms_id).first():
        return known
    attempt = _numbered(exam, person, number, lms_id="") or _new_attempt(exam, person, number)
    attempt.lms_id = lms_id
    attempt.save(update_fields=["lms_id"])
    return attempt


@transaction.atomic
def confirm(
    attempt: Attempt, *, started_at: datetime | None = None, ended_at: datetime | None = None, **facts: bool
) -> Attempt:
    """`facts` are any of the attempt's flags that an LMS confirms, such as `opened_to_all` or `abandoned`."""
    attempt = lock(attempt.pk)
    times = {name: at for name, at in {"started_at": started_at, "ended_at": ended_at}.items() if at}
    Attempt.objects.filter(pk=attempt.pk).update(**times, **facts)
    if ended_at:
        close_sitting(attempt, Sitting.Closure.ENDED)
        attempt.browsers.all().delete()
    return refresh_result(attempt.pk)


def note_outage(platform: Platform, start: int, end: int, attempt: Attempt | None = None) -> None:
    """A report that names an attempt is one of many, so it refreshes that one alone."""
    if not Outage.objects.filter(platform=platform, start__lte=start, end__gte=end).exists():
        Outage.objects.create(platform=platform, start=start, end=end)
    during = Q(started_at__lt=moment_of(end)) & (Q(ended_at=None) | Q(ended_at__gt=moment_of(start)))
    affected = Attempt.objects.filter(during, person__platform=platform).values_list("pk", flat=True)
    for attempt_id in [attempt.pk] if attempt else affected:
        refresh_result(attempt_id)


def _one_at_a_time(person: Person) -> None:
    Person.objects.select_for_update(no_key=True).get(pk=person.pk)


def _numbered(exam: Exam, person: Person, number: int, **also: Any) -> Attempt | None:
    return exam.attempts.filter(person=person, number=number, **also).order_by("created_at").last()


def _new_attempt(exam: Exam, person: Person, number: int) -> Attempt:
    allowances = allowances_for(person, exam)
    return exam.attempts.create(person=person, number=number, start_only=exam.start_only, allowances=allowances)
