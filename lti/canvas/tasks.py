from celery import shared_task
from django.utils import timezone

from lti.canvas.models import Quiz
from lti.canvas.polling import reconcile

EXPIRES_SECONDS = 60


@shared_task
def reconcile_quiz(quiz_id: int) -> None:
    """A quiz that waited in the queue twice is read once."""
    if Quiz.objects.filter(pk=quiz_id, due_at__lte=timezone.now()).exists():
        reconcile(quiz_id)


@shared_task
def reconcile_due() -> None:
    now = timezone.now()
    due = Quiz.objects.filter(due_at__lte=now, busy_until__lte=now).order_by("due_at")
    for quiz_id in list(due.values_list("pk", flat=True)):
        reconcile_quiz.apply_async((quiz_id,), expires=EXPIRES_SECONDS)
