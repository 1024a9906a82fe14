"""The face images that belong to an attempt. `view` is the only way to their bytes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from django.db.models import Model
from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proctoring.attempts.models import Attempt, Check, Evidence
from proctoring.attempts.timeline import moment_of
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.models import Card, Enrolment, OfficialPhoto
from proctoring.languages.lazily import lazily
from proctoring.people.models import Person
from proctoring.vault import files

Row = TypeVar("Row")


@dataclass(frozen=True)
class Picture:
    key: str
    """Names it within its attempt."""
    name: Promise
    at: datetime
    file: str
    """Empty once it has been deleted."""
    sha256: str = ""
    """As recorded when it was kept, for evidence."""
    remark: str = ""

    @property
    def caption(self) -> str:
        return str(self.name)


def enrolments_of(attempt: Attempt) -> list[Enrolment]:
    """Those that its sittings had, oldest first."""
    had = Enrolment.objects.filter(pk__in=attempt.sittings.values("enrolment")).defer("gallery")
    return list(had.select_related("ruled_by").order_by("pk"))


def references_of(enrolments: Sequence[Enrolment]) -> dict[int, Picture]:
    """By enrolment id."""
    return {
        it.pk: Picture(
            f"reference{suffix}",
            format_lazy("{}{}", gettext_lazy("Enrolment"), suffix.replace("-", " ")),
            it.created_at,
            it.portrait,
            remark=_remark_on(it),
        )
        for it, suffix in _with_suffixes(enrolments)
    }


def official_photos_of(enrolments: Sequence[Enrolment]) -> list[Picture]:
    """And ID cards. For staff only: some LMSs let a student type their own number, and so name anybody's photo."""
    photos = list(OfficialPhoto.objects.filter(comparisons__enrolment__in=enrolments).distinct())
    return [
        Picture(
            f"official{suffix}",
            gettext_lazy("Official photo"),
            it.created_at,
            it.image,
            remark="" if it.current else _("Since replaced"),
        )
        for it, suffix in _with_suffixes(photos)
    ] + [
        Picture(
            f"official-card-{it.pk}",
            gettext_lazy("ID card"),
            it.created_at,
            it.picture,
            remark=_("Shown by the student"),
        )
        for it in Card.objects.filter(enrolment__in=enrolments).exclude(picture="")
    ]


def _with_suffixes(rows: Sequence[Row]) -> list[tuple[Row, str]]:
    return [(row, f"-{number}" if number > 1 else "") for number, row in enumerate(rows, 1)]


def _remark_on(enrolment: Enrolment) -> str:
    return "" if enrolment.status == Enrolment.Status.CONFIRMED else enrolment.get_status_display()


def picture_of_check(check: Check) -> Picture:
    return Picture(
        f"check-{check.pk}",
        gettext_lazy("Check") if check.passed else gettext_lazy("Failed try"),
        check.at,
        check.portrait,
    )


def picture_of_evidence(frame: Evidence) -> Picture:
    return Picture(str(frame.pk), lazily(frame.get_moment_display), moment_of(frame.second), frame.image, frame.sha256)


def find(attempt: Attempt, key: str, for_staff: bool) -> Picture | None:
    pictures: Iterable[Picture]
    if key.startswith("reference"):
        pictures = references_of(enrolments_of(attempt)).values()
    elif key.startswith("official"):
        pictures = official_photos_of(enrolments_of(attempt)) if for_staff else []
    elif key.startswith("check-"):
        pictures = map(picture_of_check, attempt.checks.defer("faces"))
    else:
        pictures = map(picture_of_evidence, attempt.evidence.all())
    return next((picture for picture in pictures if picture.key == key), None)


def view(file: str, viewer: Person, holder: Model, subject: Person | None, detail: Promise) -> bytes | None:
    """Reads a face and logs that, or gives None if it is gone. The caller has checked the viewer's right."""
    if not file:
        return None
    try:
        jpeg = files.read(file)
    except FileNotFoundError:
        return None
    record(viewer, Action.VIEWED_FACE, holder, subject=subject, detail=detail)
    return jpeg
