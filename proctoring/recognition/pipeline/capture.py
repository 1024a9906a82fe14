"""One frame of an enrolment, a check or a second look. Only a frame that does as asked is recognised."""

from dataclasses import dataclass, replace

import numpy as np

from proctoring.recognition.judging.challenge import (
    Capture,
    Prompt,
    Purpose,
    Refusal,
    Screen,
    Task,
    Verdict,
    begin_capture,
)
from proctoring.recognition.judging.gallery import Gallery, References, require_engine
from proctoring.recognition.judging.identity import compare, is_match
from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.judging.sight import capture_advice, is_whole, weakest_point
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Advice, Outcome
from proctoring.recognition.pipeline.looking import likeliest_orientation, recognise
from proctoring.recognition.vision.depth import flash_response, flatness, relief_chip
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.images import CAPTURE_SIZE, decode_frame, upright
from proctoring.recognition.vision.light import highlight, is_black
from proctoring.recognition.vision.orientation import Orientation
from proctoring.recognition.vision.quality import measure

__all__ = [
    "Capture",
    "CaptureStep",
    "Prompt",
    "Purpose",
    "Refusal",
    "Screen",
    "Verdict",
    "begin_capture",
    "capture_frame",
]

HOLD_FRAMES = 2  # a pose counts once it is seen twice running, so one bad landmark decides nothing
LEAST_SECONDS_A_FRAME = 0.1
RETRY_SECONDS = 1


@dataclass(frozen=True)
class CaptureStep:
    capture: Capture
    advice: Advice
    verdict: Verdict
    refusal: Refusal | None
    gallery: Gallery | None  # once passed
    portrait: bool  # this frame is the best picture so far

    @property
    def orientation(self) -> Orientation:
        return self.capture.orientation


def capture_frame(
    engine: Engine,
    policy: Policy,
    enrolment: Gallery | None,
    capture: Capture,
    jpeg: bytes,
    at: float,
    check: Gallery | None = None,
) -> CaptureStep:
    """Judge the frame taken under `capture.prompt` and `capture.screen`.

    A second look is given the sitting's `check` too. With no gallery to compare with, only liveness is tested.
    """
    references = References(None, None) if capture.purpose is Purpose.ENROL else References(enrolment, check)
    require_engine(engine.name, *references.galleries)
    after, advice = replace(capture), Advice.NONE
    if capture.verdict is Verdict.PENDING:
        advice = _CaptureFrame(engine, policy, references, after, decode_frame(jpeg, CAPTURE_SIZE)).judge(at)
    passed = after.verdict is Verdict.PASSED
    gallery = Gallery.made_now(engine.name, after.views, bool(after.mirrored)) if passed else None
    return CaptureStep(
        after, advice, after.verdict, after.refusal, gallery, after.best_portrait > capture.best_portrait
    )


class _CaptureFrame:
    """Advances a capture by one frame."""

    def __init__(
        self, engine: Engine, policy: Policy, references: References, capture: Capture, frame: np.ndarray
    ) -> None:
        self.engine, self.policy, self.rules = engine, policy, policy.challenge
        self.references, self.capture = references, capture
        if not capture.views:
            capture.orientation = likeliest_orientation(engine, policy, frame)
        self.image = upright(frame, capture.orientation)

    def judge(self, at: float) -> Advice:
        capture, rules = self.capture, self.rules
        elapsed, capture.last_at_ms = at - capture.last_at_ms / 1000, round(at * 1000)
        capture.waited += min(max(elapsed, LEAST_SECONDS_A_FRAME), rules.most_seconds_a_frame)
        held, capture.held = capture.held, 0

        face, advice = self.find_face()
        if capture.task in (Task.DARK, Task.BRIGHT):
            self.flash(face)
            return Advice.NONE
        if capture.task in (Task.UP, Task.DOWN):
            self.nod(face)
            return Advice.NONE
        if face:
            advice = self.turn(face, held) if capture.task in (Task.LEFT, Task.RIGHT) else self.centre(face, held)
        allowed = rules.step_seconds if capture.views else rules.settle_seconds
        if capture.waited > allowed and not capture.refusal:
            capture.refusal = Refusal.__members__.get(advice.name, Refusal.TIMED_OUT)
        return advice

    def find_face(self) -> tuple[Face | None, Advice]:
        faces = self.engine.scan(self.image)
        if not faces and is_black(self.image):
            return None, Advice.NO_PICTURE
        if not faces:
            return None, Advice.TOO_DARK if highlight(self.image) < self.rules.enrol_light else Advice.NO_FACE
        # Later views must match the first, so only the first needs to be the one face that could be meant.
        least_size = faces[0].box.size * self.rules.second_face_size_share
        confidence = self.policy.presence.extra_face_confidence
        rivals = (other.box.size >= least_size and other.confidence >= confidence for other in faces[1:])
        if not (self.capture.views or self.capture.company) and any(rivals):
            return None, Advice.SEVERAL_FACES
        return self.engine.refine(self.image, faces[0]), Advice.NONE

    def advance(self) -> None:
        capture = self.capture
        capture.done += 1
        capture.waited = capture.next_try = capture.held = 0
        if capture.verdict is Verdict.PASSED and capture.liveness is not None:
            least = self.rules.print_score_after_flat_flash if capture.flat_flash else self.rules.print_score
            if capture.liveness < least:
                capture.refusal = Refusal.NOT_LIVE

    def holds(self, held: int) -> bool:
        self.capture.held = held + 1
        return self.capture.held >= HOLD_FRAMES and self.capture.waited >= self.capture.next_try

    def fail_try(self, refusal: Refusal) -> None:
        capture = self.capture
        capture.failed_tries += 1
        capture.next_try = capture.waited + RETRY_SECONDS
        if capture.failed_tries >= self.rules.tries:
            capture.refusal = refusal

    def is_same_person(self, seen: Recognition) -> bool:
        """Every view is compared with the first, so that no series of small changes leads to someone else."""
        first = self.capture.views[:1]
        return not first or is_match(self.policy, References(None, Gallery(self.engine.name, first)), seen)

    def centre(self, face: Face, held: int) -> Advice:
        capture, rules = self.capture, self.rules
        if capture.views:
            facing = min(abs(face.yaw - capture.views[0].yaw), abs(face.yaw)) <= rules.return_yaw_degrees
        else:  # a student who cannot turn may not be able to face the camera squarely either
            facing = abs(face.yaw) <= rules.centre_yaw_degrees * (1 if capture.spare_turn else 2)
        if not facing:
            return Advice.NONE if capture.views and capture.waited < rules.nod_seconds else Advice.FACE_CAMERA
        capture.centre_yaw = face.yaw
        if capture.task is Task.RETURN:
            if self.holds(held):
                self.advance()
            return Advice.NONE
        enrolling = capture.purpose is Purpose.ENROL
        advice = capture_advice(self.policy, face, measure(self.image, face), enrolling, capture.covered)
        if not advice and self.holds(held):
            self.identify(recognise(self.engine, self.image, face))
        return advice

    def identify(self, seen: Recognition) -> None:
        capture = self.capture
        if not self.is_same_person(seen):
            self.fail_try(Refusal.PERSON_CHANGED)
            return
        # Whoever is refused is pictured too, for the staff who look into it.
        capture.best_portrait = max(capture.best_portrait, int(seen.face.confidence * 1000 - abs(seen.face.yaw)))
        if self.references.galleries and not capture.views and (refusal := self.refusal_of(seen)):
            self.fail_try(refusal)
            return
        # The turns show that a face is solid. Without them, even a doubtful print test is better than none.
        testable = is_whole(self.policy.liveness, seen.quality) or not capture.spare_turn
        if testable and seen.quality.light >= self.policy.liveness.least_light and not capture.covered:
            liveness = self.engine.liveness(self.image, seen.face)
            capture.liveness = liveness if capture.liveness is None else max(capture.liveness, liveness or 0)
        capture.views += (seen.view(),)
        capture.front = relief_chip(self.image, seen.face)
        self.advance()

    def refusal_of(self, seen: Recognition) -> Refusal | None:
        """Why this face is not accepted as the student's. A second look blames the picture if it cannot tell."""
        result = compare(self.policy, self.references, State(), seen)
        if result.outcome is Outcome.MATCH:
            return None
        if self.capture.purpose is Purpose.SECOND_LOOK and result.weight <= 0:
            return Refusal[weakest_point(self.policy, seen.quality).name]
        return Refusal.NOT_RECOGNISED

    def turn(self, face: Face, held: int) -> Advice:
        capture, rules = self.capture, self.rules
        check = self.references.check
        mirrored = bool(check and check.mirrored) if capture.mirrored is None else capture.mirrored
        turned = (face.yaw - capture.centre_yaw) * (1 if capture.task is Task.LEFT else -1) * (-1 if mirrored else 1)
        if turned <= -rules.wrong_turn_degrees:
            self.turned_the_other_way(mirrored)
            return Advice.NONE
        if turned > rules.most_turn_degrees:
            return Advice.TURN_LESS
        if turned < rules.turn_degrees:
            return Advice.TURN_MORE if capture.waited > rules.nod_seconds else Advice.NONE
        if not self.holds(held):
            return Advice.NONE
        if flatness(capture.front, relief_chip(self.image, face)) > rules.most_flatness:
            return Advice.TURN_MORE
        seen = recognise(self.engine, self.image, face)
        if not self.is_same_person(seen):
            self.fail_try(Refusal.PERSON_CHANGED)
            return Advice.TURN_LESS
        capture.views += (seen.view(),)
        capture.mirrored = mirrored
        self.advance()
        return Advice.NONE

    def turned_the_other_way(self, mirrored: bool) -> None:
        """The first turn shows whether the camera mirrors, and every later one must agree with it."""
        capture = self.capture
        capture.wrong_turns += 1
        if capture.wrong_turns < HOLD_FRAMES:
            return
        if capture.mirrored is None:
            capture.mirrored, capture.wrong_turns = not mirrored, 0
            capture.add_turns(capture.mirror_turns, capture.done + 2)
        else:  # forgiving this would let one recording of a head that swings both ways answer every challenge
            capture.refusal = Refusal.WRONG_TURN

    def nod(self, face: Face | None) -> None:
        """Pitch is too rough to hold anyone to, so a nod only adds whatever view it yields."""
        if self.capture.waited < self.rules.nod_seconds:
            return
        if face and self.is_same_person(seen := recognise(self.engine, self.image, face)):
            self.capture.views += (seen.view(),)
        self.advance()

    def flash(self, face: Face | None) -> None:
        """The flash never fails anyone by itself: a lit room, or the camera's own exposure, can hide its effect."""
        capture = self.capture
        chip = relief_chip(self.image, face) if face else b""
        if capture.task is Task.BRIGHT and capture.unlit and chip:
            rise, unevenness = flash_response(capture.unlit, chip)
            capture.flat_flash = rise >= self.rules.flash_rise and unevenness < self.rules.flash_unevenness
            if capture.flat_flash and capture.spare_turn:
                capture.add_turns([capture.spare_turn], capture.done + 1)
        capture.unlit = chip if capture.task is Task.DARK else b""
        self.advance()
