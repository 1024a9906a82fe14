"""When each periodic job last ran, so that one that has stopped can be seen."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from proctoring.privacy.models import JobRun

SLACK = timedelta(minutes=5)


@dataclass(frozen=True)
class Job:
    name: str
    every_seconds: float
    last_ran_at: datetime | None
    overdue: bool
    """It has missed two turns."""


def periodic_jobs() -> list[Job]:
    runs, now = dict(JobRun.objects.values_list("task", "at")), timezone.now()
    jobs = []
    for name, entry in settings.CELERY_BEAT_SCHEDULE.items():
        last, every = runs.get(name), entry["schedule"]
        # Beat waits a whole turn before a job's first run.
        since = last or runs.get("")
        jobs.append(Job(name, every, last, since is None or now - since > timedelta(seconds=2 * every) + SLACK))
    return jobs
