"""Email says that there is something to read. It holds no face, no finding and, for officers, no student's name."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Count
from django.db.models.functions import Coalesce
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from proctoring import access
from proctoring.attempts.models import Attempt
from proctoring.languages.catalogues import STAFF
from proctoring.people.adapters import adapter_named
from proctoring.people.mail import can_mail, send
from proctoring.people.models import Course, Grant, Person
from proctoring.people.visitors import Right, Visitor
from proctoring.review.links import make_link
from proctoring.review.models import Case, CaseState, Digest
from proctoring.review.queue import IN_TRAY, Tray, count_trays, free_for

BETWEEN_DIGESTS = timedelta(hours=24)
NEVER = datetime.fromtimestamp(0, UTC)


def mail_questions(**only: str) -> None:
    """Those that have not gone yet, so the next run makes up for a failure."""
    unsent = Case.objects.filter(state=CaseState.ASKED, mailed_at=None, **only)
    for case in unsent.select_related("attempt__person__platform", "attempt__exam__course"):
        attempt, this_one = case.attempt, Case.objects.filter(pk=case.pk)
        # Claimed first, so that two workers do not both send it.
        if can_mail(attempt.person.email) and unsent.filter(pk=case.pk).update(mailed_at=timezone.now()):
            url, link = make_link(attempt)
            sent = False
            try:
                with attempt.person.reader().reading():
                    subject = _("A question about your attempt at %s") % attempt.exam
                    way = adapter_named().way_to_record(attempt)
                    sent = _send(attempt.person, subject, "question", attempt=attempt, url=url, link=link, way=way)
            finally:  # also at the task's deadline
                if not sent:
                    link.delete()
                    this_one.update(mailed_at=None)


def mail_digests() -> None:
    """Unchecked attempts are the officers', or the instructors' in a course that has no officer to write to."""
    unchecked = Attempt.objects.filter(IN_TRAY[Tray.UNCHECKED])
    unattended = set(unchecked.values_list("exam__course", flat=True))
    for officer in Person.objects.filter(grants__kind=Grant.Kind.OFFICER).distinct().select_related("platform"):
        if can_mail(officer.email):
            unattended -= set(access.courses(Visitor(officer), Right.DECIDE).values_list("pk", flat=True))
            with officer.reader(STAFF).reading():
                _mail_officer(officer)
    for person, rights in access.staff_of(Course.objects.filter(pk__in=unattended)):
        if can_mail(person.email) and _last_digest(person) < timezone.now() - BETWEEN_DIGESTS:
            theirs = access.attempts_to_review(rights, Right.CHANGE_SETTINGS).filter(exam__course__in=unattended)
            exams = (theirs & unchecked).values_list("exam__course__title", "exam__title").annotate(Count("pk"))
            if exams:
                with person.reader(STAFF).reading():
                    subject = _("Students to confirm in %s") % person.platform
                    _send_digest(person, subject, "unchecked", exams=sorted(exams))


def _mail_officer(officer: Person) -> None:
    if (last := _last_digest(officer)) > timezone.now() - BETWEEN_DIGESTS:
        return
    theirs = access.attempts_to_review(Visitor(officer), Right.DECIDE).filter(free_for(officer))
    dated = theirs.alias(since=Coalesce("case__replied_at", "case__changed_at", "ended_at", "created_at"))
    new, total = count_trays(dated.filter(since__gt=last)), count_trays(theirs)
    if new[Tray.WAITING] or new[Tray.INCOMPLETE]:
        _send_digest(officer, _("New attempts to review in %s") % officer.platform, "digest", new=new, total=total)
    elif total[Tray.UNCHECKED]:
        _send_digest(officer, _("Unchecked attempts in %s") % officer.platform, "digest", new=new, total=total)


def _last_digest(person: Person) -> datetime:
    return Digest.objects.filter(person=person).values_list("sent_at", flat=True).first() or NEVER


def _send_digest(person: Person, subject: str, template: str, **context: Any) -> None:
    now = timezone.now()
    if _send(person, subject, template, **context):
        Digest.objects.update_or_create(person=person, defaults={"sent_at": now})


def _send(person: Person, subject: str, template: str, **context: Any) -> bool:
    body = render_to_string(f"review/mail/{template}.txt", {"person": person, **context})
    return send(person.email, subject, body)
