"""Every threshold, with its reason.

A score is a cosine between templates, on SFace's scale: strangers score about 0.1, and one person on two days 0.6.
"""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

RULES_EDITION = 1  # goes up when a rule changes in a way that no threshold shows


@dataclass(frozen=True)
class Calibration:
    """Puts one engine's measurements on the scales that the thresholds use."""

    engine: str
    cosines: tuple[float, ...]
    scores: tuple[float, ...]


@dataclass(frozen=True)
class Sight:
    """When a face is seen well enough to count against someone. Sizes are pixels in a live frame."""

    # Below any of these a face is poor, and can confirm the student but never accuse them.
    least_size: float = 44
    least_light: int = 16
    most_glare: float = 0.5
    least_sharpness: float = 0.3
    least_confidence: float = 0.88
    most_yaw_degrees: float = 55
    # A good face also meets these. The detector's confidence falls when a face is covered, bowed or smeared.
    good_size: float = 56
    good_confidence: float = 0.91
    good_yaw_degrees: float = 48
    # A plain face is a good one whose thumbnail is like a reference's, which rules out sunglasses and harsh light.
    plain_resemblance: float = 0.7


@dataclass(frozen=True)
class Identity:
    match_score: float = 0.43  # few look-alikes reach it, and the student does on another day
    covered_match_score: float = 0.36  # a mask lowers everybody's score
    mismatch_score: float = 0.35  # for a good face
    covered_mismatch_score: float = 0.22  # for a fair one
    # A look-alike passes any fixed threshold, but not without a fall from what this sitter has been scoring.
    fall_share: float = 0.66
    most_fall_score: float = 0.56
    doubt_band: float = 0.04  # above a mismatch and below a match
    # The sequential test. A good look gives at most 1, so no incident rests on fewer than three.
    evidence_needed: float = 3
    full_evidence_margin: float = 0.05  # how far under the bar a score gives all of its weight
    fair_face_weight: float = 0.5
    match_weight: float = 1.5
    own_faces: int = 3
    own_face_score: float = 0.55  # against the enrolment and check alone, so that no chain of faces can drift
    own_face_novelty: float = 0.8


@dataclass(frozen=True)
class Tracking:
    revision_seconds: int = 30  # older outcomes are final
    most_carry_seconds: int = 8
    spot_check_chance: float = 0.1  # each second; with the limit above, a steady face is recognised every 5.7 s
    steady_resemblance: float = 0.8
    steady_shift: float = 0.35  # face sizes
    unbroken_shift: float = 1.0  # nobody leaves a chair and is replaced within this distance...
    unbroken_seconds: int = 3  # ...and this time
    rival_size_share: float = 0.6  # a face this large, beside the largest, may be the sitter's


@dataclass(frozen=True)
class Presence:
    absent_seconds: int = 30  # picking up a pen, or stretching, takes less
    unverified_seconds: int = 90
    advice_seconds: int = 15
    most_seconds_a_look: int = 10  # what one look may stand for, so that a gap cannot raise an incident
    extra_face_seconds: int = 10  # someone passing behind is gone sooner
    extra_face_size_share: float = 0.3  # smaller faces are too far away to read the screen
    extra_face_confidence: float = 0.8
    still_resemblance: float = 0.75  # a poster never looks less like itself than this
    still_shift: float = 0.6
    arrival_contrast: float = 0.15  # the change in a patch of the room that shows that a face is new there
    same_event_seconds: int = 20  # an incident that resumes within this time is the same one


@dataclass(frozen=True)
class Liveness:
    every_seconds: int = 12
    print_score: float = 0.1  # prints score under 0.02, and live faces seldom under 0.5
    print_looks: int = 8
    least_light: int = 70  # the network was not trained on dark, noisy frames
    frozen_seconds: int = 15  # a camera that stalls for a moment recovers sooner
    loop_repeats: int = 8
    loop_patience_seconds: int = 120


@dataclass(frozen=True)
class Challenge:
    """Enrolment and the check."""

    least_size: float = 48
    most_fill: float = 0.85
    least_light: int = 22
    enrol_light: int = 55  # an enrolment is used for years, so it is worth switching a lamp on for
    enrol_sharpness: float = 0.36
    second_face_size_share: float = 0.45
    photo_second_face_size_share: float = 0.75  # a snapshot may have people in its background
    match_score: float = 0.43
    same_person_score: float = 0.5  # between views a few seconds apart
    photo_score: float = 0.36  # official photos are years old, and a stranger's is a one-off comparison
    tries: int = 4  # recognitions that may fail before the capture does
    turns: int = 3
    centre_yaw_degrees: float = 20
    return_yaw_degrees: float = 12
    turn_degrees: float = 14
    wrong_turn_degrees: float = 18
    most_turn_degrees: float = 62
    most_flatness: float = 0.95  # a tilted photo scores over 0.97, and a head turned by 30° under 0.93
    flash_rise: float = 0.08  # less than this, and the room is too bright for the test
    flash_unevenness: float = 0.1
    print_score: float = 0.03
    print_score_after_flat_flash: float = 0.1
    settle_seconds: float = 20  # to get the light and the distance right
    step_seconds: float = 10
    nod_seconds: float = 2.5
    most_seconds_a_frame: float = 0.5  # any longer is the network's or the server's time, not the student's


@dataclass(frozen=True)
class Policy:
    sight: Sight = Sight()
    identity: Identity = Identity()
    tracking: Tracking = Tracking()
    presence: Presence = Presence()
    liveness: Liveness = Liveness()
    challenge: Challenge = Challenge()
    calibrations: tuple[Calibration, ...] = (
        Calibration("sface", (-1, 1), (-1, 1)),
        Calibration("dlib", (0.75, 0.90, 0.92, 0.93, 0.96, 1), (0, 0.3, 0.43, 0.52, 0.7, 1)),
    )

    @cached_property
    def version(self) -> str:
        """Changes whenever a threshold does, so that a record names exactly what judged it."""
        return f"{RULES_EDITION}-{hashlib.sha256(repr(self).encode()).hexdigest()[:8]}"

    def score(self, engine: str, cosine: float) -> float:
        calibration = next(each for each in self.calibrations if each.engine == engine)
        return float(np.interp(cosine, calibration.cosines, calibration.scores))


DEFAULT_POLICY = Policy()
