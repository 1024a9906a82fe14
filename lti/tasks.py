from celery import shared_task

from lti import profile_pictures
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
