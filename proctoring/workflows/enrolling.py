"""Enrolling, and the comparisons that follow it."""

from django.db import transaction

from proctoring.enrolment.galleries import save_enrolment
from proctoring.enrolment.models import Enrolment
from proctoring.enrolment.official import uncompared
from proctoring.enrolment.tasks import compare_with_photo
from proctoring.people.models import Person
from proctoring.recognition.judging.gallery import Gallery
from proctoring.rooms.switches import switches_of
from proctoring.rooms.tasks import search_for_duplicates


def enrol(person: Person, gallery: Gallery, portrait: bytes) -> Enrolment:
    """Saves the gallery, and has it compared with whatever can say whose it is. Periodic jobs catch up too."""
    enrolment = save_enrolment(person, gallery, portrait)
    if enrolment.predecessor_id or enrolment.cards.exists() or uncompared().filter(pk=enrolment.pk).exists():
        transaction.on_commit(lambda: compare_with_photo.delay(enrolment.pk), robust=True)
    if switches_of(person.platform).duplicate_search:
        transaction.on_commit(
            lambda: search_for_duplicates.apply_async((person.platform_id,), retry=False), robust=True
        )
    return enrolment
