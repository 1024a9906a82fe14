from celery import shared_task
from django.conf import settings

from proctoring.privacy import announcing
from proctoring.vault.strays import sweep_strays
from proctoring.workflows import alerts, retention
from proctoring.workflows.sittings import sweep_attempts, sweep_sittings
from proctoring.workflows.snapshots import sweep_snapshots


@shared_task
def apply_retention() -> None:
    retention.apply_retention()
    announce.delay()


@shared_task
def announce() -> None:
    announcing.announce()


@shared_task
def sweep_stray_files() -> None:
    sweep_strays()


@shared_task
def alert_staff() -> None:
    alerts.alert_staff()


@shared_task
def sweep() -> None:
    if settings.SAMEFACE_SENDS_EMAIL and alerts.exams_to_alert().exists():
        alert_staff.delay()
    sweep_snapshots()
    sweep_sittings()
    sweep_attempts()
