"""Quality before identity: how well a face is seen, and what would help."""

from enum import IntEnum

from proctoring.judging.policy import Policy, Sight
from proctoring.judging.verdicts import Advice
from proctoring.vision.faces import Face
from proctoring.vision.quality import Quality


class Grade(IntEnum):
    POOR = 0  # too dark, small, blurred, turned or hidden to count against anyone
    FAIR = 1  # partly covered, or a little far away
    GOOD = 2


def grade(sight: Sight, face: Face, quality: Quality) -> tuple[Grade, Advice]:
    for grade_if_so, advice, applies in (
        (Grade.POOR, Advice.TOO_DARK, quality.light < sight.least_light),
        (Grade.POOR, Advice.TOO_BRIGHT, quality.glare > sight.most_glare),
        (Grade.POOR, Advice.TOO_FAR, quality.size < sight.least_size),
        (Grade.POOR, Advice.FACE_CAMERA, abs(face.yaw) > sight.most_yaw_degrees),
        (Grade.POOR, Advice.BLURRED, quality.sharpness < sight.least_sharpness),
        (Grade.POOR, Advice.FACE_CAMERA, face.confidence < sight.least_confidence),
        (Grade.FAIR, Advice.TOO_FAR, quality.size < sight.good_size),
        (Grade.FAIR, Advice.FACE_CAMERA, abs(face.yaw) > sight.good_yaw_degrees),
        (Grade.FAIR, Advice.UNCOVER_FACE, face.confidence < sight.good_confidence),
    ):
        if applies:
            return grade_if_so, advice
    return Grade.GOOD, Advice.NONE


def capture_advice(policy: Policy, face: Face, quality: Quality, enrolling: bool, covered: bool) -> Advice:
    """What must change before this face is good enough to be a reference."""
    rules, sight = policy.challenge, policy.sight
    for advice, applies in (
        (Advice.TOO_DARK, quality.light < (rules.enrol_light if enrolling else rules.least_light)),
        (Advice.TOO_BRIGHT, quality.glare > sight.most_glare),
        (Advice.TOO_FAR, quality.size < rules.least_size),
        (Advice.TOO_CLOSE, quality.fill > rules.most_fill),
        (Advice.BLURRED, quality.sharpness < (rules.enrol_sharpness if enrolling else sight.least_sharpness)),
        (Advice.UNCOVER_FACE, face.confidence < sight.least_confidence and not covered),
    ):
        if applies:
            return advice
    return Advice.NONE
