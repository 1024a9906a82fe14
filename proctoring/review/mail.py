"""Email says that there is something to read. It holds no face, no finding and, for officers, no student's name."""

from datetime import timedelta
from typing import Any

from django.db.models.functions import Coalesce
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from proctoring import access
from proctoring.people.adapters import adapter_named
from proctoring.people.mail import can_mail, send
from proctoring.people.models import Grant, Person
from proctoring.people.visitors import Right, Visitor
from proctoring.review.links import make_link
from proctoring.review.models import Case, CaseState, Digest
from proctoring.review.queue import Tray, count_trays, free_for

BETWEEN_DIGESTS = timedelta(hours=24)


def mail_questions(**only: str) -> None:
    """Those that have not gone yet, so the next run makes up for a failure."""
    unsent = Case.objects.filter(state=CaseState.ASKED, mailed_at=None, **only)
    for case in unsent.select_related("attempt__person__platform", "attempt__exam__course"):
        attempt, this_one = case.attempt, Case.objects.filter(pk=case.pk)
        # Claimed first, so that two workers do not both send it.
        if can_mail(attempt.person.email) and unsent.filter(pk=case.pk).update(mailed_at=timezone.now()):
            url, link = make_link(attempt)
            subject = _("A question about your attempt at %s") % attempt.exam
            way, sent = adapter_named().way_to_record(attempt), False
            try:
                sent = _send(attempt.person, subject, "question", attempt=attempt, url=url, link=link, way=way)
            finally:  # also at the task's deadline
                if not sent:
                    link.delete()
                    this_one.update(mailed_at=None)


def mail_digests() -> None:
    officers = Person.objects.filter(grants__kind=Grant.Kind.OFFICER).distinct().select_related("platform")
    for officer in officers:
        if can_mail(officer.email):
            _mail_digest(officer)


def _mail_digest(officer: Person) -> None:
    now, last = timezone.now(), Digest.objects.filter(person=officer).first()
    if last and now - last.sent_at < BETWEEN_DIGESTS:
        return
    theirs = access.attempts_to_review(Visitor(officer), Right.DECIDE).filter(free_for(officer))
    dated = theirs.alias(since=Coalesce("case__replied_at", "case__changed_at", "ended_at", "created_at"))
    new = count_trays(dated.filter(since__gt=last.sent_at) if last else theirs)
    if new[Tray.WAITING] or new[Tray.INCOMPLETE]:
        subject = _("New attempts to review in %s") % officer.platform
        if _send(officer, subject, "digest", new=new, total=count_trays(theirs)):
            Digest.objects.update_or_create(person=officer, defaults={"sent_at": now})


def _send(person: Person, subject: str, template: str, **context: Any) -> bool:
    body = render_to_string(f"review/mail/{template}.txt", {"person": person, **context})
    return send(person.email, subject, body)
