"""Emails an exam's staff when students need them, since nobody may have a board open. No student is named."""

from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from proctoring import access
from proctoring.attempts.models import Browser, Exam, Message
from proctoring.attempts.rules import RULES
from proctoring.languages.catalogues import STAFF
from proctoring.people.mail import can_mail, send
from proctoring.people.models import Course, Person
from proctoring.people.visitors import Right, Visitor
from proctoring.workflows import browsers


def exams_to_alert() -> QuerySet[Exam]:
    """Those in which somebody has come to need staff since the last email, if that was long enough ago."""
    now, last = timezone.now(), F("attempt__exam__alerted_at")
    never = Q(attempt__exam__alerted_at=None)
    held = _held().filter(never | Q(stuck_at__gt=last))
    asked = _unanswered().filter(never | Q(at__gt=last - timedelta(seconds=RULES.unanswered_seconds)))
    rested = Q(alerted_at=None) | Q(alerted_at__lte=now - timedelta(seconds=RULES.alert_seconds))
    return Exam.objects.filter(rested, Q(pk__in=held.values("attempt__exam")) | Q(pk__in=asked.values("attempt__exam")))


def alert_staff() -> None:
    for exam in exams_to_alert().select_related("course__platform"):
        this_one, sent = Exam.objects.filter(pk=exam.pk), list[bool]()
        # Claimed first, so that two workers do not both send it.
        if this_one.filter(alerted_at=exam.alerted_at).update(alerted_at=timezone.now()):
            for person, rights in access.staff_of(Course.objects.filter(pk=exam.course_id)):
                sent += _alert(person, rights, exam)
            if sent and not any(sent):
                this_one.update(alerted_at=exam.alerted_at)


def _held() -> QuerySet[Browser]:
    now = timezone.now()
    opened = Q(open_until__gt=now) | Q(course__platform__open_until__gt=now)
    return browsers.stuck().filter(attempt__exam__in=Exam.objects.filter(~opened, enabled=True, waits_for_staff=True))


def _unanswered() -> QuerySet[Message]:
    a_while_ago = timezone.now() - timedelta(seconds=RULES.unanswered_seconds)
    return Message.objects.filter(open=True, at__lte=a_while_ago, attempt__in=browsers.present().values("attempt"))


def _alert(person: Person, rights: Visitor, exam: Exam) -> list[bool]:
    """Whether the mail server took it, if there was one to send."""
    if not can_mail(person.email):
        return []
    theirs = access.attempts_to_review(rights, Right.ADMIT).filter(exam=exam)
    needs: dict[str, QuerySet[Any]] = {"held": _held(), "asked": _unanswered()}
    counts = {name: theirs.filter(pk__in=rows.values("attempt")).count() for name, rows in needs.items()}
    if not any(counts.values()):
        return []
    context = {"person": person, "exam": exam, "minutes": RULES.alert_seconds // 60, **counts}
    with person.reader(STAFF).reading():
        body = render_to_string("teaching/mail/alert.txt", context)
        return [send(person.email, _("Students are waiting for staff in %s") % exam, body)]
