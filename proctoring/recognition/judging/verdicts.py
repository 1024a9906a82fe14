"""The words in which a verdict is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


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
    SEVERAL_FACES = "several_faces"
    FACE_CAMERA = "face_camera"
    UNCOVER_FACE = "uncover_face"
    TURN_MORE = "turn_more"
    TURN_LESS = "turn_less"


@dataclass(frozen=True)
class Finding:
    """An incident as it now stands. Its kind and start identify it, and its first and last seconds are both in it."""

    kind: IncidentKind
    start: int
    raised: int
    end: int
    figures: Mapping[str, float]
