import threading
from datetime import timedelta

from celery import current_app, shared_task
from django.db import connection
from django.utils import timezone

from proctoring.enrolment.cards import compare_cards, look_at_offer, unscored
from proctoring.enrolment.chain import compare_with_predecessor, unchained
from proctoring.enrolment.importing import advance
from proctoring.enrolment.models import Enrolment, PhotoImport
from proctoring.enrolment.official import compare, uncompared
from proctoring.enrolment.profiles import take_picture
from proctoring.vault.sealing import unseal

STALLED = timedelta(minutes=5)
COMPARISONS_AT_A_TIME = 200


@shared_task
def import_batch(job_id: int) -> None:
    """Then goes to the back of the queue, so that a large import holds up no other job."""
    job = PhotoImport.objects.filter(pk=job_id).first()
    if job and advance(job):
        import_batch.delay(job_id)


@shared_task
def compare_with_photo(enrolment_id: int) -> None:
    """And with whatever else can say whose face it is."""
    compare_with_predecessor(enrolment_id)
    compare(enrolment_id)
    compare_cards(enrolment_id)


@shared_task
def look_at_card(person_id: int) -> None:
    if (card := look_at_offer(person_id)) and card.enrolment_id:
        compare_cards(card.enrolment_id)


@shared_task
def take_profile_picture(person_id: int, sealed: bytes) -> None:
    take_picture(person_id, unseal(sealed))


@shared_task
def catch_up() -> None:
    """Takes up what a lost task left, and the enrolments of those whose student number came later."""
    for job in PhotoImport.objects.filter(advanced_at__lt=timezone.now() - STALLED, batches__isnull=False).distinct():
        work_through(job)
    for due in (unchained(), uncompared(), Enrolment.objects.filter(cards__in=unscored())):
        for enrolment_id in due.order_by("-pk").values_list("pk", flat=True)[:COMPARISONS_AT_A_TIME]:
            compare_with_photo.delay(enrolment_id)


def work_through(job: PhotoImport) -> None:
    """Returns at once. Embedded, a thread stands in for the worker, so that the page can show progress."""

    def work() -> None:
        while advance(job):
            pass
        connection.close()

    if current_app.conf.task_always_eager:
        threading.Thread(target=work, name="import", daemon=True).start()
    else:
        import_batch.delay(job.pk)
