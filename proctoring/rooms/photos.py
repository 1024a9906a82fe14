"""A room photo's short life: uploaded, labelled by a worker, corrected by whoever uploaded it, and deleted."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Course, Person
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.identify import Crowd, TooManyFaces
from proctoring.recognition.vision.images import BadImage, encode_jpeg, read_photo
from proctoring.rooms.models import Meeting, Presence, RoomPhoto, Sighting
from proctoring.rooms.register import mark_present, students_of
from proctoring.rooms.switches import searchable_enrolments, searchable_people, switches_of
from proctoring.vault import files

DRAFT_LIFE = timedelta(minutes=55)
"""With the five minutes between sweeps, this makes the hour that the notice promises."""
SHOWN_SIDE = 4096
SHOWN_QUALITY = 80


def drafts_of(person: Person) -> QuerySet[RoomPhoto]:
    """Nobody but its uploader, who has it already, sees a photo."""
    fresh = RoomPhoto.objects.filter(uploaded_by=person, created_at__gt=timezone.now() - DRAFT_LIFE)
    return fresh.order_by("created_at")


def add_photo(meeting: Meeting, by: Person, name: str, data: bytes) -> RoomPhoto:
    return meeting.photos.create(uploaded_by=by, name=name[-100:], image=files.save_upload(data))


def crowd_of(course: Course) -> Crowd[int]:
    """By person id."""
    galleries = {}
    if switches_of(course.platform).room_photos:
        agreed = students_of(course).filter(pk__in=searchable_people(course.platform))
        # Of a student's joined accounts, the main one comes last and so takes the face.
        accounts = sorted(agreed.values_list("pk", "same_as"), key=lambda account: account[1] is None)
        by_holder = {main or pk: pk for pk, main in accounts}
        enrolments = searchable_enrolments(course.platform).exclude(status=Enrolment.Status.REJECTED)
        rows = enrolments.filter(person__in=by_holder).values_list("person", "gallery")
        galleries = {by_holder[holder]: Gallery.from_bytes(bytes(gallery)) for holder, gallery in rows if gallery}
    return Crowd(DEFAULT_POLICY, galleries)


def label(photo: RoomPhoto) -> None:
    """The upload gives way to a copy that any browser can show, without its place and time."""
    waiting = RoomPhoto.objects.filter(pk=photo.pk, state=RoomPhoto.State.WAITING)
    try:
        image = read_photo(files.read(photo.image))
        faces = crowd_of(photo.meeting.course).identify(current_engine(), image)
    except (BadImage, TooManyFaces) as error:
        give_up(photo, str(error))
        return
    height, width = image.shape[:2]
    shown = files.save_upload(encode_jpeg(image, SHOWN_SIDE, SHOWN_QUALITY))
    with transaction.atomic():
        if kept := waiting.update(state=RoomPhoto.State.LABELLED, image=shown, width=width, height=height):
            Sighting.objects.bulk_create(Sighting(photo=photo, person_id=face.name, box=face.box) for face in faces)
    files.delete(photo.image if kept else shown)


def give_up(photo: RoomPhoto, fault: str = "") -> None:
    """With no `fault`, the failure is ours."""
    waiting = RoomPhoto.objects.filter(pk=photo.pk, state=RoomPhoto.State.WAITING)
    if waiting.update(state=RoomPhoto.State.FAILED, fault=fault, image=""):
        files.delete(photo.image)


@transaction.atomic
def record_photo(photo: RoomPhoto, names: Mapping[Sighting, int]) -> None:
    """`names` are person ids, as corrected. A name that staff put in counts as ticked by them."""
    recognised = {person for sighting, person in names.items() if sighting.person_id == person}
    mark_present(photo.meeting, recognised, Presence.Way.PHOTO, photo.uploaded_by)
    mark_present(photo.meeting, set(names.values()) - recognised, Presence.Way.HAND, photo.uploaded_by)
    photo.delete()


def delete_old_drafts() -> None:
    RoomPhoto.objects.filter(created_at__lte=timezone.now() - DRAFT_LIFE).delete()
