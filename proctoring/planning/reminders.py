"""Reminds students who are not ready. Nobody is reminded twice of an exam, or written to twice in a week.

Asking stores a row. The mail queue then looks at each student afresh, claims their rows, and sends one email.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import cache, partial
from itertools import filterfalse

from django.db import transaction
from django.db.models import BooleanField, Case, ExpressionWrapper, F, Q, QuerySet, TextChoices, Value, When
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from proctoring.attempts.models import Attempt, Exam, Result
from proctoring.audit.changes import Change
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.accounts import accounts_of
from proctoring.people.adapters import adapter_named
from proctoring.people.mail import is_address, send
from proctoring.people.models import Branding, Person, Platform
from proctoring.planning.coming import coming
from proctoring.planning.models import Reminder, ReminderSettings
from proctoring.planning.readiness import Cohort, Preparation, Students

QUIET = timedelta(days=7)
"""Between two emails to one student, whatever exams they are about."""
ALSO_NAMED = timedelta(days=14)
"""An email also names the student's exams up to this long after the one that it was asked for."""
RETRY = timedelta(minutes=15)
RUN_SECONDS = 40
"""Of each minute, so that other mail gets its turn."""


class Reminded(TextChoices):
    """Where a student's reminder of one exam stands. Of those that hold, the first is shown."""

    SENT = "sent", gettext_lazy("Sent")
    UNSURE = "unsure", gettext_lazy("Begun, not known to be sent")
    NO_ADDRESS = "no_address", gettext_lazy("No email address")
    LATELY = "lately", gettext_lazy("Reminded of another exam")
    FAILED = "failed", gettext_lazy("Failed, to be tried again")
    WAITING = "waiting", gettext_lazy("Waiting to be sent")
    DUE = "due", gettext_lazy("Not reminded")


Standings = dict[Reminded, set[int]]
_STATE = Case(
    When(sent_at__isnull=False, then=Value(Reminded.SENT.value)),
    When(claimed_at__isnull=False, then=Value(Reminded.UNSURE.value)),
    When(failed_at__isnull=False, then=Value(Reminded.FAILED.value)),
    default=Value(Reminded.WAITING.value),
)


def standings_of(students: Students, cohorts: Sequence[Cohort]) -> list[Standings]:
    """For each exam, the students in each standing. One who needs no reminder and had none is in none."""
    exams, quiet_since = [cohort.exam.pk for cohort in cohorts], timezone.now() - QUIET
    theirs = Reminder.objects.filter(person__in=students.accounts)
    held: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
    recent = Q(claimed_at__gt=quiet_since)
    listed = theirs.filter(Q(exam__in=exams) | recent).values_list(
        "exam", "person", _STATE, ExpressionWrapper(recent, BooleanField())
    )
    written_to = set()
    for exam, person, state, is_recent in listed:
        held[exam, state].add(person)
        if is_recent:
            written_to.add(person)
    sat = Attempt.objects.filter(exam__in=exams, person__in=students.accounts).exclude(result=Result.NOT_STARTED)
    for exam, person in sat.values_list("exam", "person"):
        held[exam, "sat"].add(person)
    lately = students.linked(written_to)
    addresses = dict(Person.objects.filter(pk__in=students.accounts).values_list("pk", "email"))
    has_address = cache(lambda person: is_address(addresses.get(person, "")))
    found = []
    for cohort in cohorts:
        rows = {state: students.linked(held[cohort.exam.pk, state]) for state in [*Reminded.values, "sat"]}
        standings = {Reminded.SENT: rows[Reminded.SENT] & cohort.students}
        standings[Reminded.UNSURE] = (rows[Reminded.UNSURE] & cohort.students) - rows[Reminded.SENT]
        left = cohort.unready - rows["sat"] - rows[Reminded.SENT] - rows[Reminded.UNSURE]
        for standing, ids in [
            (Reminded.NO_ADDRESS, set(filterfalse(has_address, left))),
            (Reminded.LATELY, lately),
            (Reminded.FAILED, rows[Reminded.FAILED]),
            (Reminded.WAITING, rows[Reminded.WAITING]),
        ]:
            standings[standing], left = left & ids, left - ids
        found.append(standings | {Reminded.DUE: left})
    return found


@transaction.atomic
def ask_to_remind(students: Students, cohorts: Sequence[Cohort], by: Person | None) -> int:
    """Returns how many students are now to get an email. `by` is None for the periodic job."""
    _take_turn(students.platform)
    everybody: set[int] = set()
    for cohort, standings in zip(cohorts, standings_of(students, cohorts), strict=True):
        if due := standings[Reminded.DUE]:
            rows = [Reminder(person_id=person, exam=cohort.exam) for person in due]
            Reminder.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)
            detail = lazily(partial(_students, len(due)))
            record(by, Action.ASKED_TO_REMIND, cohort.exam, platform=students.platform, detail=detail)
            everybody |= due
    return students.humans(everybody)


def _students(count: int) -> str:
    return ngettext("%(count)d student", "%(count)d students", count) % {"count": count}


def _emails(count: int) -> str:
    return ngettext("%(count)d email", "%(count)d emails", count) % {"count": count}


def days_ahead(platform: Platform) -> int | None:
    return ReminderSettings.objects.filter(platform=platform).values_list("days_ahead", flat=True).first()


@transaction.atomic
def set_days_ahead(platform: Platform, days: int | None, by: Person) -> None:
    if (old := days_ahead(platform)) != days:
        ReminderSettings.objects.update_or_create(platform=platform, defaults={"days_ahead": days})
        change = Change(gettext_lazy("Days ahead for reminders"), old, days)
        record(by, Action.CHANGED_SETTINGS, platform, platform=platform, changes=[change])


def ask_when_due() -> None:
    """For exams that open within a platform's days. One with no opening time goes by its closing."""
    now = timezone.now()
    for chosen in ReminderSettings.objects.exclude(days_ahead=None).select_related("platform"):
        ahead = Exam.objects.filter(Q(opens_at=None) | Q(opens_at__gt=now), course__platform=chosen.platform)
        if exams := list(coming(ahead).filter(date__lte=now + timedelta(days=chosen.days_ahead or 0))):
            students = Students(chosen.platform, {exam.course_id for exam in exams})
            ask_to_remind(students, [students.cohort(exam) for exam in exams], None)


def send_waiting() -> None:
    """Those that have failed go last, so that a bad address holds nobody up."""
    due = Reminder.objects.filter(Q(failed_at=None) | Q(failed_at__lt=timezone.now() - RETRY), claimed_at=None)
    in_turn = due.order_by(F("failed_at").asc(nulls_first=True), "asked_at")
    until, sent = time.monotonic() + RUN_SECONDS, Counter[Platform]()
    try:
        while time.monotonic() < until and (row := in_turn.select_related("person__platform").first()):
            sent[row.person.platform] += _remind(row.person, due)
    finally:
        for platform, count in (+sent).items():
            detail = lazily(partial(_emails, count))
            record(None, Action.REMINDED, platform=platform, detail=detail)


def _take_turn(platform: Platform) -> None:
    """Whoever asks or claims holds this lock, and so sees the others' rows, on whichever linked account."""
    ReminderSettings.objects.select_for_update().get_or_create(platform=platform)


def _remind(person: Person, due: QuerySet[Reminder]) -> bool:
    with transaction.atomic():
        _take_turn(person.platform)
        theirs = Reminder.objects.filter(person__in=accounts_of(person))
        if not due.filter(person=person).exists():
            return False
        cohorts = _worth_naming(person, set(theirs.filter(claimed_at=None).values_list("exam", flat=True)))
        exams, now = [cohort.exam for cohort in cohorts], timezone.now()
        theirs.filter(claimed_at=None, person=person).exclude(exam__in=exams).delete()
        Reminder.objects.bulk_create([Reminder(person=person, exam=exam) for exam in exams], ignore_conflicts=True)
        if not exams:
            return False
        with person.reader().reading():
            subject, body = _write(person, cohorts)
        claimed = theirs.filter(exam__in=exams, person=person)
        claimed.update(claimed_at=now)
    # If the worker dies here the claim stays: better no email than a second one.
    sent = send(person.email, subject, body)
    claimed.update(**{"sent_at": timezone.now()} if sent else {"claimed_at": None, "failed_at": timezone.now()})
    return sent


def _worth_naming(person: Person, asked: Collection[int]) -> list[Cohort]:
    """Since it was asked, the student may have practised, declined, been exempted or left the course."""
    exams = list(coming(Exam.objects.filter(course__memberships__person=person)))
    students = Students(person.platform, {exam.course_id for exam in exams}, Person.objects.filter(pk=person.pk))
    cohorts, date_of = [students.cohort(exam) for exam in exams], {exam.pk: exam.date for exam in exams}
    unsent = Reminded.DUE, Reminded.WAITING, Reminded.FAILED
    standings = standings_of(students, cohorts)
    wanted = [cohort for cohort, theirs in zip(cohorts, standings, strict=True) if any(map(theirs.get, unsent))]
    if not (dates := [date_of[it.exam.pk] or timezone.now() for it in wanted if it.exam.pk in asked]):
        return []
    near = {exam for exam, date in date_of.items() if date and date <= max(dates) + ALSO_NAMED}
    return [cohort for cohort in wanted if cohort.exam.pk in {*asked, *near}]


def _write(person: Person, cohorts: Sequence[Cohort]) -> tuple[str, str]:
    first = cohorts[0]
    subject = _("Get ready for the identity check in %(exam)s") % {"exam": first.exam}
    context = {
        "person": person,
        "exams": [cohort.exam for cohort in cohorts],
        "lacks": [step.value for step in Preparation if first.missing[step]],
        "support": Branding.of(person.platform_id).support,
        "way": adapter_named().way_to_practice(person.platform),
    }
    return subject, render_to_string("planning/reminder.txt", context)
