from celery import shared_task

from proctoring.privacy import announcing, retention
from proctoring.vault.strays import sweep_strays


@shared_task
def apply_retention() -> None:
    retention.apply_retention()
    announcing.announce()


@shared_task
def sweep_stray_files() -> None:
    sweep_strays()
