from celery import shared_task

from proctoring.review.links import forget_expired_links
from proctoring.review.mail import mail_digests, mail_questions


@shared_task
def send_question(case_id: str) -> None:
    mail_questions(pk=case_id)


@shared_task
def send_digests() -> None:
    """Also sends any question that failed to go at once."""
    forget_expired_links()
    mail_questions()
    mail_digests()
