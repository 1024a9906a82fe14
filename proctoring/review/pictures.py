"""The face images that belong to an attempt. `view` is the only way to their bytes."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from proctoring.attempts.models import Attempt, Check, Evidence
from proctoring.attempts.timeline import moment_of
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Person
from proctoring.vault import files


@dataclass(frozen=True)
class Picture:
    key: str
    """Names it within its attempt."""
    caption: str
    at: datetime
    file: str
    """Empty once it has been deleted."""
    sha256: str = ""
    """As recorded when it was kept, for evidence."""


def reference_of(attempt: Attempt) -> Picture | None:
    enrolment = attempt.enrolment
    return Picture("reference", _("Enrolment"), enrolment.created_at, enrolment.portrait) if enrolment else None


def official_photo_of(attempt: Attempt) -> Picture | None:
    """For staff only: some LMSs let a student type their own number, and so name anybody's photo."""
    photo = attempt.enrolment.compared_with if attempt.enrolment else None
    return Picture("official", _("Official photo"), photo.created_at, photo.image) if photo else None


def picture_of_check(check: Check) -> Picture:
    return Picture(f"check-{check.pk}", _("Check") if check.passed else _("Failed try"), check.at, check.portrait)


def picture_of_evidence(frame: Evidence) -> Picture:
    return Picture(str(frame.pk), frame.get_moment_display(), moment_of(frame.second), frame.image, frame.sha256)


def find(attempt: Attempt, key: str, for_staff: bool) -> Picture | None:
    if key == "reference":
        return reference_of(attempt)
    if key == "official":
        return official_photo_of(attempt) if for_staff else None
    if key.startswith("check-"):
        pictures = map(picture_of_check, attempt.checks.defer("faces"))
    else:
        pictures = map(picture_of_evidence, attempt.evidence.all())
    return next((picture for picture in pictures if picture.key == key), None)


def view(attempt: Attempt, picture: Picture, viewer: Person, how: str = "") -> bytes | None:
    """The caller has checked the viewer's right. None if the image is gone."""
    if not picture.file:
        return None
    try:
        jpeg = files.read(picture.file)
    except FileNotFoundError:
        return None
    record(viewer, Action.VIEWED_FACE, attempt, subject=attempt.person, detail=f"{picture.key} {how}".strip())
    return jpeg
