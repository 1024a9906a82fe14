"""The words in which a verdict is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    MATCH = "match"
    MISMATCH = "mismatch"
    UNCLEAR = "unclear"
    NO_FACE = "no_face"
    ERROR = "error"


class IncidentKind(StrEnum):
    DIFFERENT_PERSON = "different_person"
    ABSENT = "absent"
    EXTRA_FACE = "extra_face"
    SPOOF = "spoof"
    UNVERIFIED = "unverified"
    UNMONITORED = "unmonitored"


class Advice(StrEnum):
    NONE = ""
    TOO_DARK = "too_dark"
    TOO_BRIGHT = "too_bright"
    TOO_FAR = "too_far"
    TOO_CLOSE = "too_close"
    BLURRED = "blurred"
    NO_FACE = "no_face"
    NO_PICTURE = "no_picture"
    SEVERAL_FACES = "several_faces"
    FACE_CAMERA = "face_camera"
    UNCOVER_FACE = "uncover_face"
    TURN_MORE = "turn_more"
    TURN_LESS = "turn_less"


class DoubtKind(StrEnum):
    REPEATING = "repeating"
    MOTIONLESS = "motionless"
    UNCONFIRMED = "unconfirmed"
    CAMERA_CHANGED = "camera_changed"


class Rule(StrEnum):
    """Something for which evidence is gathered."""

    # These raise an incident.
    STRANGER = "stranger"
    EMPTY = "empty"
    HIDDEN = "hidden"
    COMPANY = "company"
    PRINT = "print"
    FROZEN = "frozen"
    LOOP = "loop"
    RESUMED = "resumed"
    # These raise a doubt.
    UNCONFIRMED = "unconfirmed"
    REPEATING = "repeating"
    MOTIONLESS = "motionless"


INCIDENTS = {
    Rule.STRANGER: IncidentKind.DIFFERENT_PERSON,
    Rule.EMPTY: IncidentKind.ABSENT,
    Rule.HIDDEN: IncidentKind.UNVERIFIED,
    Rule.COMPANY: IncidentKind.EXTRA_FACE,
    Rule.PRINT: IncidentKind.SPOOF,
    Rule.FROZEN: IncidentKind.SPOOF,
    Rule.LOOP: IncidentKind.SPOOF,
    Rule.RESUMED: IncidentKind.SPOOF,
}
DOUBTS = {
    Rule.UNCONFIRMED: DoubtKind.UNCONFIRMED,
    Rule.REPEATING: DoubtKind.REPEATING,
    Rule.MOTIONLESS: DoubtKind.MOTIONLESS,
}


class Doubt(NamedTuple):
    """Something that watching cannot settle, and a second look can."""

    kind: DoubtKind
    since: int
    asked: int | None = None  # the second from which to ask; None while the hour's second looks are used up


@dataclass(frozen=True)
class Finding:
    """An incident as it now stands. Its kind and start identify it, and its first and last seconds are both in it."""

    kind: IncidentKind
    start: int
    raised: int
    end: int
    figures: Mapping[str, float]
