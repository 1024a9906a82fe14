"""Quality before identity: how well a face is seen, and what would help."""

from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.judging.policy import Liveness, Policy, Sight
from proctoring.recognition.judging.verdicts import Advice
from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.quality import Quality

BOWED_DEGREES = 30


def is_plain(sight: Sight, seen: Recognition) -> bool:
    """Lit, and plainly a whole face to the detector. Clarity underrates such a face when it wears glasses."""
    return seen.face.confidence >= sight.plain_confidence and seen.quality.light >= sight.plain_light


def fault(sight: Sight, seen: Recognition) -> Advice:
    """Why this face is too poor to count against anyone, if it is."""
    face, quality = seen.face, seen.quality
    least_clarity = sight.least_plain_clarity if is_plain(sight, seen) else sight.least_clarity
    obscured = face.confidence < sight.least_confidence or seen.clarity < least_clarity
    for advice, applies in (
        (Advice.TOO_DARK, quality.light < sight.least_light),
        (Advice.TOO_BRIGHT, quality.glare > sight.most_glare),
        (Advice.TOO_FAR, quality.size < sight.least_size),
        (Advice.FACE_CAMERA, abs(face.yaw) > sight.most_yaw_degrees),
        (Advice.BLURRED, quality.sharpness < sight.least_sharpness),
        (Advice.TOO_DARK, obscured and quality.light < 3 * sight.least_light),
        (Advice.FACE_CAMERA, obscured and max(abs(face.yaw), abs(face.pitch)) > BOWED_DEGREES),
        (Advice.UNCOVER_FACE, obscured),
    ):
        if applies:
            return advice
    return Advice.NONE


def faces_camera(sight: Sight, seen: Recognition) -> bool:
    """Whether the head is neither bowed over the desk nor turned away."""
    return max(-seen.face.pitch, abs(seen.face.yaw)) < sight.facing_degrees


def fit_for_print_test(policy: Policy, seen: Recognition) -> bool:
    rules, quality = policy.liveness, seen.quality
    clear = quality.light >= rules.least_light and seen.clarity >= rules.least_clarity
    return clear and is_whole(rules, quality) and not fault(policy.sight, seen)


def is_whole(rules: Liveness, quality: Quality) -> bool:
    """Whether the print test can see a face's surroundings and its fine detail."""
    return quality.margin >= rules.least_margin and quality.sharpness >= rules.least_sharpness


def weakest_point(policy: Policy, quality: Quality) -> Advice:
    """What would most help a face that has no fault, and is still not confirmed."""
    for advice, applies in (
        (Advice.TOO_DARK, quality.light < policy.sight.plain_light),
        (Advice.TOO_FAR, quality.size < policy.sight.small_size),
        (Advice.BLURRED, quality.sharpness < policy.liveness.least_sharpness),
    ):
        if applies:
            return advice
    return Advice.UNCOVER_FACE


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
