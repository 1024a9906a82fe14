"""An LMS's profile pictures as official photos, where an administrator says that students cannot change theirs."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy

from proctoring.enrolment.chain import set_standing
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.galleries import usable_enrolments
from proctoring.enrolment.importing import KEPT_QUALITY, KEPT_SIDE, holds, store
from proctoring.enrolment.models import Comparison, Enrolment, OfficialPhoto, ProfileLookup
from proctoring.enrolment.official import compare
from proctoring.people.models import Person, Platform
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import is_photo_of_a_face
from proctoring.recognition.vision.images import BadImage, encode_jpeg, fit_inside, read_photo

ASK_AGAIN_AFTER = timedelta(days=1)
AT_A_TIME = 50
Outcome = ProfileLookup.Outcome


def wanted() -> QuerySet[Person]:
    """Those with an unconfirmed enrolment and no imported photo, so nobody's picture comes before their consent."""
    unconfirmed = usable_enrolments().filter(person=OuterRef("pk"), status=Enrolment.Status.UNCONFIRMED)
    imported = OfficialPhoto.objects.filter(
        platform=OuterRef("platform"), student_number=Lower(OuterRef("student_number")), account=None, current=True
    )
    trusting = Person.objects.filter(platform__trusts_profile_pictures=True, platform__presence_only=False)
    return trusting.filter(Exists(unconfirmed), ~Exists(imported))


def due() -> QuerySet[Person]:
    return wanted().exclude(profile_lookup__at__gt=timezone.now() - ASK_AGAIN_AFTER).order_by("-seen_at")


def note_address(person: Person, url: str) -> None:
    if not ProfileLookup.objects.filter(person=person, url=url).exists():
        ProfileLookup.objects.update_or_create(person=person, defaults={"url": url, "at": None})


def note_outcome(person: Person, outcome: str) -> None:
    ProfileLookup.objects.update_or_create(person=person, defaults={"outcome": outcome, "at": timezone.now()})


def take_picture(person_id: int, data: bytes) -> None:
    """For a worker."""
    jpeg = None
    with suppress(BadImage):
        image = fit_inside(read_photo(data), KEPT_SIDE, KEPT_SIDE)
        if is_photo_of_a_face(current_engine(), DEFAULT_POLICY, image):
            jpeg = encode_jpeg(image, KEPT_SIDE, KEPT_QUALITY)
    with transaction.atomic():
        # The locks order this with `stop_trusting`, and with a withdrawal.
        list(Platform.objects.select_for_update(no_key=True, of=["self"]).filter(persons=person_id))
        list(Person.objects.select_for_update(no_key=True).filter(pk=person_id))
        if (person := wanted().filter(pk=person_id).first()) is None:
            return
        note_outcome(person, Outcome.STORED if jpeg else Outcome.NO_PHOTO)
        if jpeg and not any(holds(photo, jpeg) for photo in person.profile_photos.filter(current=True)):
            store(person.platform, jpeg, account=person)
    for enrolment_id in person.enrolments.filter(current=True).values_list("pk", flat=True):
        compare(enrolment_id)


def stop_trusting(platform: Platform) -> None:
    """What a profile picture alone confirmed goes back to staff. The caller has locked the platform."""
    matches = Comparison.objects.filter(enrolment=OuterRef("pk"), matched=True)
    resting = Enrolment.objects.filter(
        Exists(matches.exclude(photo__account=None)),
        ~Exists(matches.filter(photo__account=None)),
        person__platform=platform,
        status=Enrolment.Status.CONFIRMED,
        ruled_by=None,
        inherited=False,
    )
    for enrolment in resting.select_for_update(no_key=True, of=["self"]).defer("gallery").order_by("pk"):
        set_standing(
            enrolment, Enrolment.Status.UNCONFIRMED, gettext_lazy("Profile pictures are no longer official photos")
        )
    platform.official_photos.exclude(account=None).update(current=False)
    ProfileLookup.objects.filter(person__platform=platform).delete()
