from celery import shared_task

from lti import key_sets, profile_pictures, reports
from proctoring.enrolment import profiles


@shared_task
def fetch_profile_picture(person_id: int) -> None:
    profile_pictures.fetch(person_id)


@shared_task
def fetch_profile_pictures() -> None:
    for person_id in (
        profiles.due().filter(profile_lookup__url__gt="").values_list("pk", flat=True)[: profiles.AT_A_TIME]
    ):
        fetch_profile_picture.apply_async((person_id,), expires=60)


@shared_task
def refresh_key_sets() -> None:
    key_sets.refresh_key_sets()


@shared_task
def act_on_waiting_reports() -> None:
    reports.act_on_waiting_reports()
