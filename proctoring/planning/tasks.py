from celery import shared_task
from django.conf import settings

from proctoring.planning import load, reminders


@shared_task
def send_reminders() -> None:
    if settings.SAMEFACE_SENDS_EMAIL:
        reminders.ask_when_due()
        reminders.send_waiting()


@shared_task
def count_workers() -> None:
    load.count_workers()
