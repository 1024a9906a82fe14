"""An enrolment that matches its official photo is confirmed. Any other waits for staff."""

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.models import Enrolment, OfficialPhoto
from proctoring.enrolment.numbers import numbered
from proctoring.people.models import Person
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import matches_photo
from proctoring.recognition.vision.images import read_photo
from proctoring.vault import files


def photo_of(person: Person) -> OfficialPhoto | None:
    return OfficialPhoto.objects.filter(
        platform=person.platform_id, student_number=person.student_number.lower()
    ).first()


def namesakes(person: Person) -> QuerySet[Person]:
    """Other accounts with this student number that nobody has linked to it."""
    same = numbered(Person.objects.filter(platform=person.platform_id), [person.student_number.lower()])
    main = person.same_as_id or person.pk
    return same.exclude(pk=main).exclude(same_as=main)


def uncompared() -> QuerySet[Enrolment]:
    """Those that have an official photo still to be compared with. Withdrawing consent erases the gallery."""
    photos = OfficialPhoto.objects.filter(
        platform=OuterRef("person__platform"), student_number=Lower(OuterRef("person__student_number"))
    )
    return Enrolment.objects.filter(
        Exists(photos),
        current=True,
        status=Enrolment.Status.UNCONFIRMED,
        compared_with=None,
        gallery__isnull=False,
        engine=settings.SAMEFACE_ENGINE,
        person__platform__presence_only=False,
    )


def compare(enrolment_id: int) -> bool:
    """Whether that confirmed it."""
    enrolment = uncompared().select_related("person").filter(pk=enrolment_id).first()
    if enrolment is None or enrolment.gallery is None or (photo := photo_of(enrolment.person)) is None:
        return False
    # Where a student can edit their number in the LMS, they could borrow that of their stand-in.
    for_staff = enrolment.follows == Enrolment.Follows.WITHDRAWAL or namesakes(enrolment.person).exists()
    confirmed = not for_staff and matches_photo(
        current_engine(),
        DEFAULT_POLICY,
        Gallery.from_bytes(bytes(enrolment.gallery)),
        read_photo(files.read(photo.image)),
    )
    ruling = {"status": Enrolment.Status.CONFIRMED, "ruled_at": timezone.now()} if confirmed else {}
    with transaction.atomic():
        still_open = Enrolment.objects.filter(pk=enrolment.pk, status=Enrolment.Status.UNCONFIRMED)
        confirmed &= bool(still_open.update(compared_with=photo, **ruling))
        if confirmed:
            record(None, Action.RULED_ON_ENROLMENT, enrolment, subject=enrolment.person, detail=f"matched {photo}")
    return confirmed
