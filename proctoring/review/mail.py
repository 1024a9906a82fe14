"""Email says that there is something to read. It holds no face, no finding and, for officers, no student's name."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Count, QuerySet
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
    """An unchecked attempt is the officers', or the instructors' if no officer who may review it can be written to."""
    unchecked = Attempt.objects.filter(IN_TRAY[Tray.UNCHECKED])
    unattended = set(unchecked.values_list("pk", flat=True))
    granted = Person.objects.filter(grants__kind=Grant.Kind.OFFICER).distinct().select_related("platform")
    officers = [officer for officer in granted if can_mail(officer.email)]
    for officer in officers:
        theirs = access.attempts_to_review(Visitor(officer), Right.DECIDE) & unchecked
        unattended -= set(theirs.values_list("pk", flat=True))
    to_confirm = {
        person: access.attempts_to_review(rights, Right.CHANGE_SETTINGS).filter(pk__in=unattended)
        for person, rights in access.staff_of(Course.objects.filter(exams__attempts__in=unattended).distinct())
        if can_mail(person.email)
    }
    for person, theirs in (dict.fromkeys(officers, Attempt.objects.none()) | to_confirm).items():
        with person.reader(STAFF).reading():
            _mail_digest(person, theirs)


def _mail_digest(person: Person, to_confirm: QuerySet[Attempt]) -> None:
    """One for all that they are: an officer of some courses may teach others."""
    now, last = timezone.now(), _last_digest(person)
    if last > now - BETWEEN_DIGESTS:
        return
    theirs = access.attempts_to_review(Visitor(person), Right.DECIDE).filter(free_for(person))
    dated = theirs.alias(since=Coalesce("case__replied_at", "case__changed_at", "ended_at", "created_at"))
    new, total = count_trays(dated.filter(since__gt=last)), count_trays(theirs)
    exams = sorted(to_confirm.values_list("exam__course__title", "exam__title").annotate(Count("pk")))
    if new[Tray.WAITING] or new[Tray.INCOMPLETE]:
        subject = _("New attempts to review in %s")
    elif total[Tray.UNCHECKED]:
        subject = _("Unchecked attempts in %s")
    elif exams:
        subject = _("Students to confirm in %s")
    else:
        return
    if _send(person, subject % person.platform, "digest", new=new, total=total, exams=exams):
        Digest.objects.update_or_create(person=person, defaults={"sent_at": now})


def _last_digest(person: Person) -> datetime:
    return Digest.objects.filter(person=person).values_list("sent_at", flat=True).first() or NEVER


def _send(person: Person, subject: str, template: str, **context: Any) -> bool:
    body = render_to_string(f"review/mail/{template}.txt", {"person": person, **context})
    return send(person.email, subject, body)
