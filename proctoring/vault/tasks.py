from celery import shared_task

from proctoring.vault import spool


@shared_task
def empty_spool() -> None:
    spool.empty()
