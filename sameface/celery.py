from typing import Any

from celery import Celery, Task
from celery.signals import task_prerun, worker_init
from django.db import close_old_connections

from sameface.startup import refuse_to_start_if_unready

app = Celery("sameface")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks()


@worker_init.connect
def _check_before_working(**kwargs: Any) -> None:
    refuse_to_start_if_unready()
    from proctoring.enrolment.engine import current_engine  # which needs Django to be set up

    current_engine()  # now, and not while the first student waits


@task_prerun.connect
def _replace_a_broken_connection(task: "Task[Any, Any]", **kwargs: Any) -> None:
    if not task.request.is_eager:
        close_old_connections()
