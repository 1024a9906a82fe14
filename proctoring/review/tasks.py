from typing import Any

from celery import shared_task

from proctoring.review.links import forget_expired_links
from proctoring.review.mail import can_mail, mail_digests, mail_questions
from proctoring.review.models import Decision


@shared_task
def send_questions() -> None:
    mail_questions()


@shared_task
def send_digests() -> None:
    """Also sends any question that failed to go at once."""
    mail_questions()
    mail_digests()
    forget_expired_links()


def mail_if_asked(decision: Decision, **signal: Any) -> None:
    if decision.kind == Decision.Kind.ASKED and can_mail(decision.case.attempt.person):
        send_questions.delay()
