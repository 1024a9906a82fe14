"""A job that overruns is stopped, so that its queue moves on. Celery's own limits need a pool of child processes."""

import signal
from typing import Any

from celery import Task
from celery.exceptions import SoftTimeLimitExceeded
from django.conf import settings

AGAIN_SECONDS = 5
"""A library may take the first interruption for a failure that is worth another try."""


class TaskWithDeadline(Task):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        seconds = settings.SAMEFACE_JOB_QUEUES.get((self.request.delivery_info or {}).get("routing_key") or "")
        if self.request.called_directly:
            return super().__call__(*args, **kwargs)
        if self.request.is_eager or not seconds:
            return self.run(*args, **kwargs)
        signal.signal(signal.SIGALRM, _interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds, AGAIN_SECONDS)
        try:
            return self.run(*args, **kwargs)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _interrupt(*args: object) -> None:
    raise SoftTimeLimitExceeded
