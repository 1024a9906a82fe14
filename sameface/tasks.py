"""What a worker does round every task. Celery imports this module as it starts."""

from typing import Any

from celery import Task
from celery.signals import task_prerun, task_success
from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from proctoring.privacy.models import JobRun


@task_prerun.connect
def _replace_a_broken_connection(task: "Task[Any, Any]", **kwargs: Any) -> None:
    if not task.request.is_eager:
        close_old_connections()


@task_success.connect
def _note_periodic_job(sender: "Task[Any, Any]", **kwargs: Any) -> None:
    """Records when it ran. The row with no name says when the first periodic job did."""
    for name, entry in settings.CELERY_BEAT_SCHEDULE.items():
        if entry["task"] == sender.name and not JobRun.objects.filter(task=name).update(at=timezone.now()):
            JobRun.objects.bulk_create([JobRun(task=it, at=timezone.now()) for it in (name, "")], ignore_conflicts=True)
