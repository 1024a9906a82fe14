"""Every threshold, with its reason.

A score is a cosine between templates, on SFace's scale: strangers score about 0.1, and one person on two days 0.6.
"""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

RULES_EDITION = 3  # goes up when a rule changes in a way that no threshold shows


@dataclass(frozen=True)
class Calibration:
    """Puts one engine's cosines on the scale of scores, by straight lines between these points."""

    engine: str
    cosines: tuple[float, ...]
    scores: tuple[float, ...]


@dataclass(frozen=True)
class Sight:
    """When a face is seen well enough to count against someone. Sizes are pixels in a live frame."""

    # Past any of these, a face can confirm the student but never accuse them.
    least_size: float = 44
    least_light: int = 14
    most_glare: float = 0.5
    least_sharpness: float = 0.3
    least_confidence: float = 0.86  # the detector's, which falls when a face is hidden or smeared
    most_yaw_degrees: float = 58
    least_clarity: float = 0.5
    facing_degrees: float = 45  # of pitch or yaw; past this the head is bowed over the desk, or turned away
    # A plain face needs less clarity, so that a pair of glasses is no shelter.
    plain_confidence: float = 0.915
    plain_light: int = 70
    least_plain_clarity: float = 0.35
    upright_confidence: float = 0.9  # the detector is seldom so sure of a face that is upside down
    upright_lead: float = 0.08  # what a less plain face needs over the picture as it came
    small_size: float = 56  # a smaller face is fetched at the camera's full size


@dataclass(frozen=True)
class Identity:
    # A sitter's level is their score over their face's clarity. Until it is learnt, it is assumed.
    other_day_level: float = 0.82
    same_day_level: float = 0.95
    best_clarity: float = 0.9  # a gallery less clear than this lowers the level in proportion
    highest_level: float = 1.05
    least_level_share: float = 0.85  # of the best level in this sitting, so that a slow change cannot wear it down
    learning_rate: float = 0.25
    learning_clarity: float = 0.6
    learning_share: float = 0.8  # of the expected score; a weaker match teaches nothing
    # Clarity errs most on a head that is bowed or partly covered, so less is expected of one.
    obscured_share: float = 0.8
    bowed_degrees: float = 25
    bowed_clarity: float = 0.8
    covered_confidence: float = 0.91  # the detector's, on a face that is lit well enough to deserve more
    covered_light: int = 70
    # The bar lies about halfway between the expected score and a stranger's.
    bar_share: float = 0.72
    bar_allowance: float = 0.08
    highest_bar: float = 0.58  # above what look-alikes reach
    plain_bar: float = 0.27  # the least for a plain face, on which the student does not score so low
    doubt_band: float = 0.04  # above the bar and below a match
    least_match_score: float = 0.37  # about one stranger in a thousand reaches it
    # A poor picture lowers the bar, but it must not confirm a stranger. So a face that looks at the camera also needs
    # a share of what this sitter usually scores.
    usual_share: float = 0.66
    highest_usual_need: float = 0.5  # above what look-alikes reach in a poor picture
    same_day_score: float = 0.85  # against the check; assumed until the usual score is learnt
    usual_rate: float = 0.1
    comeback_margin: float = 0.08  # what a match needs in addition, while there is evidence of someone else
    clear_clarity: float = 0.68  # a face less clear is never called a mismatch, and its evidence weighs less
    # The sequential test. A look gives at most 1, so no incident rests on fewer than three.
    evidence_needed: float = 3
    full_evidence_margin: float = 0.05  # how far under the bar a score gives all of its weight
    match_weight: float = 1.5  # what a match takes away, at most
    full_match_margin: float = 0.2  # above the bar
    near_match_weight: float = 0.15  # what a score takes away that only the comeback margin keeps from matching
    weak_share: float = 0.75  # of the expected score; a weaker match is looked at again, and never carried
    own_faces: int = 3
    own_face_score: float = 0.55  # against the enrolment and check alone, so that no chain of faces can drift
    own_face_clarity: float = 0.72  # two unclear faces are alike for being unclear
    most_own_face_lift: float = 0.12  # above the score against the enrolment and check alone
    own_face_novelty: float = 0.8


@dataclass(frozen=True)
class Carry:
    least_resemblance: float  # of each look to the one before
    looks: int
    spot_check_chance: float  # at each look


@dataclass(frozen=True)
class Tracking:
    revision_seconds: int = 30  # older outcomes are final
    # A strong match is carried along an unbroken track, for as many looks as the face's greatest change allows.
    carries: tuple[Carry, ...] = (
        Carry(0.88, 14, 0.04),  # still. Of strangers who are posed and lit alike, up to one pair in 200 is too.
        Carry(0.82, 7, 0.1),  # steady, as one pair in 25 is from the front, and one in 10 when both are turned
        Carry(0.6, 2, 0),  # stirring
        Carry(-math.inf, 1, 0),  # changed, as when the head turns far
    )
    certain_looks: int = 2  # before chance comes in
    most_carry_seconds: int = 15  # which fewer looks fill under overload
    confirm_seconds: int = 8  # for a face that has left to come back and confirm its carried matches
    most_skipped_seconds: int = 8  # that the server may leave out between two looks without breaking the track
    moved_resemblance: float = 0.6  # the most that is granted to a face that has not stayed in its place
    unmoved_resemblance: float = 0.87  # cut out just where it was. Such a face is not searched for again...
    most_unscanned_seconds: int = 2  # ...for this long, which is how late a second face may be noticed
    steady_shift: float = 0.35  # face sizes
    unbroken_shift: float = 1.0  # nobody leaves a chair and is replaced within this distance...
    unbroken_seconds: int = 3  # ...and this time
    rival_size_share: float = 0.6  # a face this large, beside the largest, may be the sitter's
    search_seconds: int = 5  # how often the other orientations are tried while nobody matches


@dataclass(frozen=True)
class PresenceLimits:
    absent_seconds: int = 30  # picking up a pen, or stretching, takes less
    unverified_seconds: int = 90
    advice_seconds: int = 15
    most_seconds_a_look: int = 10  # what one look may stand for, so that a gap cannot raise an incident
    extra_face_seconds: int = 10  # someone passing behind is gone sooner
    extra_face_size_share: float = 0.3  # smaller faces are too far away to read the screen
    extra_face_confidence: float = 0.8
    poster_flatness: float = 0.92  # a poster scores over 0.95 against itself, even when the camera shakes
    same_place_shift: float = 0.6
    arrival_contrast: float = 0.15  # the change in a patch of the room that shows that a face is new there
    same_event_seconds: int = 20  # an incident that resumes within this time is the same one


@dataclass(frozen=True)
class Liveness:
    every_seconds: int = 12
    print_score: float = 0.06  # prints score under 0.02, and live faces seldom under 0.5
    print_looks: int = 8
    least_clarity: float = 0.6
    least_light: int = 70  # the network was not trained on dark, noisy frames
    least_sharpness: float = 0.5  # it takes a smeared lens for a print
    least_margin: float = 0.65  # it judges a face by its surroundings, so they must be in the frame
    frozen_seconds: int = 15  # a camera that stalls for a moment recovers sooner
    loop_repeats: int = 8  # a live camera never repeats an earlier frame exactly
    # Between signatures. Noise alone gives about 0.01, and the stillest sitter seldom comes within 0.04.
    same_difference: float = 0.02
    still_difference: float = 0.04
    return_share: float = 0.25  # of the last movement
    near_repeats: float = 2.5  # so three, close together
    near_repeat_seconds: int = 300  # after which one is forgotten
    motionless_seconds: int = 45
    movement_seconds: int = 5  # what one new picture takes away from those
    patience_seconds: int = 120  # a suspicion that nothing renews for this long is dropped


@dataclass(frozen=True)
class SecondLooks:
    most_an_hour: int = 3
    unconfirmed_seconds: int = 20  # of facing the camera
    match_seconds: int = 3  # what one match takes away from those
    turns: int = 2


@dataclass(frozen=True)
class Challenge:
    """Enrolment, the check and a second look."""

    least_size: float = 48
    most_fill: float = 0.85
    least_light: int = 22
    enrol_light: int = 55  # an enrolment is used for years, so it is worth switching a lamp on for
    enrol_sharpness: float = 0.36
    second_face_size_share: float = 0.75  # a smaller face is a poster's or a bystander's, and cannot be mixed up
    photo_score: float = 0.42  # a miss only asks staff to look, whereas a false match confirms the wrong person
    photos_agree_score: float = 0.25  # only to catch a stranger's picture among those of an enrolment
    tries: int = 4  # recognitions that may fail before the capture does
    turns: int = 3
    # A recording can answer as it is or as a mirror image. With these, its odds are 1/8 + 1/32, which is under 1 in 6.
    mirror_turns: int = 2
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
    presence: PresenceLimits = PresenceLimits()
    liveness: Liveness = Liveness()
    second_looks: SecondLooks = SecondLooks()
    challenge: Challenge = Challenge()
    calibrations: tuple[Calibration, ...] = (
        Calibration("sface", (-1, 1), (-1, 1)),
        Calibration("dlib", (0.8, 0.85, 0.9, 0.925, 0.95, 0.97, 1), (0, 0.1, 0.28, 0.41, 0.57, 0.75, 1)),
    )

    @cached_property
    def version(self) -> str:
        """Changes whenever a threshold does, so that a record names exactly what judged it."""
        return f"{RULES_EDITION}-{hashlib.sha256(repr(self).encode()).hexdigest()[:8]}"

    def score(self, engine: str, cosine: float) -> float:
        calibration = next(each for each in self.calibrations if each.engine == engine)
        return float(np.interp(cosine, calibration.cosines, calibration.scores))


DEFAULT_POLICY = Policy()
