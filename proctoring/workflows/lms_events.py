"""What an LMS tells us. Any of it may arrive twice, late or out of order."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.models import Attempt, Exam, Outage, Sitting
from proctoring.attempts.results import lock
from proctoring.attempts.timeline import moment_of
from proctoring.audit.changes import Change, changes_to
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Course, Person, Platform
from proctoring.workflows.results import refresh_result
from proctoring.workflows.sittings import close_sitting


def note_exam(course: Course, lms_id: str, title: str = "") -> Exam:
    stated = {"title": title[:255]} if title else {}
    return Exam.objects.update_or_create(course=course, lms_id=lms_id, defaults=stated)[0]


@transaction.atomic
def switch_exam(course: Course, lms_id: str, title: str, enabled: bool, copied_from: str = "") -> Exam:
    known = course.exams.filter(lms_id=lms_id).exists()
    exam = note_exam(course, lms_id, title)
    originals = Exam.objects.filter(course__platform=course.platform_id, lms_id=copied_from)
    settings = originals.values(*Exam.SETTINGS).first() if copied_from and not exam.attempts.exists() else None
    # A quiz that Sameface first hears of here was not proctored before.
    changes = [Change(_("Proctoring"), known and exam.enabled, enabled), *changes_to(exam, **settings or {})]
    Exam.objects.filter(pk=exam.pk).update(enabled=enabled, **settings or {})
    record(None, Action.CHANGED_SETTINGS, exam, platform=course.platform, changes=changes)
    exam.refresh_from_db()
    return exam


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
    """`facts` are any of `opened_to_all`, `saved_elsewhere` and `abandoned`."""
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
