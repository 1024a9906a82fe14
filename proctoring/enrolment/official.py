"""An enrolment that matches its official photo is confirmed. Any other waits for staff."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy

from proctoring.enrolment.chain import compare_with_predecessor, set_standing
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.galleries import up_to_date
from proctoring.enrolment.models import Comparison, Enrolment, OfficialPhoto
from proctoring.enrolment.numbers import numbered
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import matches_photo
from proctoring.recognition.vision.images import read_photo
from proctoring.vault import files

Status = Enrolment.Status


def photo_of(person: Person) -> OfficialPhoto | None:
    return _photos(person.platform_id, person.pk, person.student_number.lower()).first()


def _photos(platform: object, account: object, number: object) -> QuerySet[OfficialPhoto]:
    """An imported photo comes before a profile picture."""
    theirs = Q(account=account) | Q(account=None, student_number=number)
    return OfficialPhoto.objects.filter(theirs, Q(platform=platform), current=True).order_by("-student_number")


def namesakes(person: Person) -> QuerySet[Person]:
    """Other accounts with this student number that nobody has linked to it."""
    same = numbered(Person.objects.filter(platform=person.platform_id), [person.student_number.lower()])
    return same.exclude(pk__in=accounts_of(person))


def uncompared(confirmed_too: bool = False) -> QuerySet[Enrolment]:
    """Those that have an official photo still to be compared with. Withdrawing consent erases the gallery."""
    photos = _photos(OuterRef("person__platform"), OuterRef("person"), Lower(OuterRef("person__student_number")))
    return Enrolment.objects.alias(photo=Subquery(photos.values("pk")[:1])).filter(
        Exists(photos),
        ~Exists(Comparison.objects.filter(photo=OuterRef("photo"), enrolment=OuterRef("pk"))),
        up_to_date(),
        current=True,
        status__in=[Status.UNCONFIRMED, Status.CONFIRMED] if confirmed_too else [Status.UNCONFIRMED],
        gallery__isnull=False,
        person__platform__presence_only=False,
    )


def compare(enrolment_id: int) -> None:
    """Compares it with its student's present photo, once. A confirmed one that does not match goes back to staff."""
    enrolment = uncompared(confirmed_too=True).select_related("person").filter(pk=enrolment_id).first()
    if enrolment is None or enrolment.gallery is None or (photo := photo_of(enrolment.person)) is None:
        return
    compare_with_predecessor(enrolment_id)
    gallery = Gallery.from_bytes(bytes(enrolment.gallery))
    matched = matches_photo(current_engine(), DEFAULT_POLICY, gallery, read_photo(files.read(photo.image)))
    with transaction.atomic():
        # An import may have replaced the photo meanwhile, and staff may have ruled.
        if OfficialPhoto.objects.select_for_update(no_key=True).filter(pk=photo.pk, current=True).first():
            locked = Enrolment.objects.select_for_update(no_key=True).defer("gallery").filter(pk=enrolment.pk).first()
            if locked and not locked.comparisons.filter(photo=photo).exists():
                _note_comparison(locked, photo, matched)


def _note_comparison(enrolment: Enrolment, photo: OfficialPhoto, matched: bool) -> None:
    enrolment.comparisons.create(photo=photo, matched=matched)
    enrolment.compared_with_id = enrolment.compared_with_id or photo.pk
    enrolment.save(update_fields=["compared_with"])
    if enrolment.status == Status.UNCONFIRMED and matched and _a_match_is_enough(enrolment):
        set_standing(enrolment, Status.CONFIRMED, gettext_lazy("It matches the official photo"))
    elif enrolment.status == Status.CONFIRMED and not matched:
        set_standing(enrolment, Status.UNCONFIRMED, gettext_lazy("It does not match a new official photo"))


def _a_match_is_enough(enrolment: Enrolment) -> bool:
    # Where a student can edit their number in the LMS, they could borrow that of their stand-in.
    if enrolment.follows == Enrolment.Follows.WITHDRAWAL or namesakes(enrolment.person).exists():
        return False
    if enrolment.predecessor_id and not enrolment.like_predecessor:
        return False
    # Two photos that disagree may be of two people, and only staff can say which is the student.
    return enrolment.comparisons.filter(photo=enrolment.compared_with_id, matched=True).exists()
