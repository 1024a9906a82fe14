"""All that the record needs to know of each kind of incident."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy

from proctoring.attempts.models.exams import Allowance
from proctoring.languages.times import duration
from proctoring.recognition.judging.verdicts import IncidentKind

RANK_STEP = 100_000
"""A severity is this many times the rank, and then the seconds."""


@dataclass(frozen=True)
class KindOfIncident:
    label: str | Promise
    rank: int
    """Higher is worse. It is stored in `Attempt.severity`, so a kind keeps its rank."""
    sentence: Callable[[Mapping[str, float]], str]
    """Given the finding's figures. It may name those, and `time`."""
    allowed_by: Allowance | None = None
    about_identity: bool = False
    """It counts however little of it falls within the attempt."""


def _different_person(figures: Mapping[str, float]) -> str:
    if not figures.keys() >= {"score", "expected", "looks"}:
        return gettext("For %(time)s the face in view did not match the student's.")
    return gettext(
        "For %(time)s the face in view did not match the student's. Over %(looks)d pictures its similarity averaged "
        "%(score).2f, where about %(expected).2f would be expected of the student in pictures as clear as these."
    )


def _spoof(figures: Mapping[str, float]) -> str:
    if "resumed" in figures:
        return gettext(
            "Over %(time)s, %(looks)d pictures repeated ones from before the second look, as a recording would."
        )
    if "frozen" in figures:
        return gettext("The camera sent exactly the same picture for %(time)s. A faulty camera can also do this.")
    if "looped" in figures:
        return gettext("Over %(time)s, %(looks)d pictures exactly repeated earlier ones, as in a video loop.")
    if "liveness" in figures:
        return gettext(
            "For %(time)s the face looked like a photo or a screen. It scored %(liveness).2f over %(looks)d pictures, "
            "where a live face scores near 1. Camera filters can also cause this."
        )
    return gettext("For %(time)s the picture did not look live.")


def _unverified(figures: Mapping[str, float]) -> str:
    return gettext(
        "For %(time)s the face could not be seen well enough to tell whose it was. "
        "This does not mean that it was someone else."
    )


KINDS: dict[str, KindOfIncident] = {
    IncidentKind.DIFFERENT_PERSON: KindOfIncident(
        gettext_lazy("Different person"), 6, _different_person, about_identity=True
    ),
    IncidentKind.SPOOF: KindOfIncident(gettext_lazy("Not a live face"), 5, _spoof, about_identity=True),
    IncidentKind.UNVERIFIED: KindOfIncident(gettext_lazy("Could not see"), 4, _unverified, Allowance.COVERED_FACE),
    IncidentKind.EXTRA_FACE: KindOfIncident(
        gettext_lazy("Extra face"), 3, lambda _: gettext("Another face was in view for %(time)s."), Allowance.COMPANY
    ),
    IncidentKind.UNMONITORED: KindOfIncident(
        gettext_lazy("Unmonitored"),
        2,
        lambda _: gettext("No pictures arrived for %(time)s, so nothing is known about that time."),
    ),
    IncidentKind.ABSENT: KindOfIncident(
        gettext_lazy("Absent"), 1, lambda _: gettext("No face was in view for %(time)s."), Allowance.BREAKS
    ),
}


def labels() -> dict[str, str | Promise]:
    """By kind, worst first. As a function, they are a field's choices that can grow without a migration."""
    return {str(kind): KINDS[kind].label for kind in sorted(KINDS, key=lambda kind: -KINDS[kind].rank)}


def incident_sentence(kind: str, seconds: int, figures: Mapping[str, float]) -> str:
    """One incident, which lasted `seconds`, with the figures of its finding."""
    if "second_look" in figures:
        return gettext("A second look was asked for and was not passed. A poor picture can also cause this.")
    return KINDS[kind].sentence(figures) % {**figures, "time": duration(seconds)}
