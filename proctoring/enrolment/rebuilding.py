"""Templates made anew from the kept portraits, after a change of engine or weights."""

from contextlib import suppress
from dataclasses import replace

from django.conf import settings
from django.db.models import QuerySet

from proctoring.enrolment.engine import current_engine, current_weights
from proctoring.enrolment.galleries import stored, up_to_date
from proctoring.enrolment.models import Enrolment
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import gallery_of_portrait
from proctoring.recognition.vision.images import BadImage, read_photo
from proctoring.vault import files


def present_gallery(data: bytes | memoryview | None, portrait: str) -> Gallery | None:
    """The stored gallery if the present weights made it, or else one from its portrait. For workers only."""
    old = Gallery.from_bytes(bytes(data)) if data else None
    if old and old.suits(settings.SAMEFACE_ENGINE):
        return old
    with suppress(FileNotFoundError, BadImage):
        if portrait and (
            new := gallery_of_portrait(current_engine(), DEFAULT_POLICY, read_photo(files.read(portrait)))
        ):
            return replace(new, mirrored=bool(old and old.mirrored))
    return None


def outdated() -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(~up_to_date(), current=True, gallery__isnull=False)


def rebuild(enrolment_id: int) -> bool:
    """False if its student must enrol again. Its old templates then stay, for a change back."""
    row = outdated().filter(pk=enrolment_id)  # so that nothing is written to one that is erased meanwhile
    for data, portrait in row.values_list("gallery", "portrait"):
        if (gallery := present_gallery(data, portrait)) is None:
            return not row.update(failed_weights=current_weights())
        row.update(**stored(gallery), failed_weights="", lacks_poses=True)
    return True


def restore_poses(enrolment: Enrolment, check: Gallery) -> None:
    """Adds a passed check's turned views to a rebuilt gallery. The view from the front stays the portrait's."""
    if not (enrolment.lacks_poses and enrolment.gallery):
        return
    gallery, least = Gallery.from_bytes(bytes(enrolment.gallery)), DEFAULT_POLICY.challenge.turn_degrees
    turned = tuple(view for view in check.views if abs(view.yaw - check.views[0].yaw) >= least)
    if turned and check.weights == gallery.weights:
        row = Enrolment.objects.filter(pk=enrolment.pk, lacks_poses=True, weights=check.weights, gallery__isnull=False)
        row.update(**stored(replace(gallery, views=gallery.views + turned)), lacks_poses=False)
