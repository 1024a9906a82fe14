"""One frame of a quiz: find the faces, recognise the sitter if it matters, and have the second judged."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from proctoring.recognition.judging.company import MOST_COMPANIONS, SKETCH_SIZE, is_companion
from proctoring.recognition.judging.gallery import References, require_engine
from proctoring.recognition.judging.identity import compare
from proctoring.recognition.judging.judge import Step, judge
from proctoring.recognition.judging.liveness import FINGERPRINT_BYTES, print_test_due
from proctoring.recognition.judging.observation import Glimpse, Observation, Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.judging.sight import fit_for_print_test
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.tracking import can_carry
from proctoring.recognition.judging.verdicts import Advice, Outcome, Rule
from proctoring.recognition.pipeline.looking import best_other_orientation, glimpse, recognise
from proctoring.recognition.vision.appearance import appearance, resemblance
from proctoring.recognition.vision.depth import patch
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.images import CAPTURE_SIZE, LIVE_SIZE, decode_frame, reduced, upright
from proctoring.recognition.vision.light import is_black
from proctoring.recognition.vision.orientation import Orientation
from proctoring.recognition.vision.signature import signatures

__all__ = ["References", "Step", "finish", "judge_frame", "observe"]


def judge_frame(
    engine: Engine,
    policy: Policy,
    references: References,
    state: State,
    jpeg: bytes,
    second: int,
    chance: float,
    may_take_breaks: Callable[[], bool] = bool,
    skipped: int = 0,
) -> Step:
    """`second` only rises, and may jump. `chance` is uniform in [0, 1), and must be hidden from the student.

    `skipped` counts the seconds just before it that the server chose not to look at.
    """
    seen = observe(engine, policy, references, state, jpeg, second, chance, skipped)
    # People close the shutter when they leave the desk.
    if seen.black and may_take_breaks():
        return replace(judge(policy, references, state, replace(seen, black=False)), advice=Advice.NO_PICTURE)
    return judge(policy, references, state, seen)


def finish(policy: Policy, state: State) -> Step:
    """End a sitting. Its last few carried matches stand, since no recognition will come to dispute them."""
    ended = state.copy()
    ended.carried, ended.tracked, ended.episodes, ended.may_carry = (), (), {}, False
    return Step(ended, dict.fromkeys(state.tracked if state.carried else (), Outcome.MATCH))


def observe(
    engine: Engine,
    policy: Policy,
    references: References,
    state: State,
    jpeg: bytes,
    second: int,
    chance: float,
    skipped: int = 0,
) -> Observation:
    require_engine(engine.name, *references.galleries)
    frame = _QuizFrame(engine, policy, references, state, jpeg, second, chance, skipped)
    seen = frame.unmoved() or frame.observe(state.orientation)
    return frame.search(seen) if frame.may_be_sideways(seen) else seen


@dataclass
class _QuizFrame:
    """Looks at one frame, in one orientation or several."""

    engine: Engine
    policy: Policy
    references: References
    state: State
    jpeg: bytes
    second: int
    chance: float
    skipped: int

    def __post_init__(self) -> None:
        self.fingerprint = zlib.crc32(self.jpeg).to_bytes(FINGERPRINT_BYTES)
        self.full = decode_frame(self.jpeg, CAPTURE_SIZE)
        self.image = reduced(self.full, LIVE_SIZE)

    def unmoved(self) -> Observation | None:
        """With no search for faces, if the sitter is alone, just where they were, and not due to be recognised."""
        rules, state = self.policy.tracking, self.state
        if self.second - state.scanned > rules.most_unscanned_seconds or state.companions or not state.may_carry:
            return None
        if not (state.box and state.alignment):
            return None
        image = upright(self.image, state.orientation)
        sitter = Glimpse(state.box, appearance(image, np.reshape(state.alignment, (2, 3))), 1, state.alignment)
        unmoved = resemblance(state.appearance, sitter.appearance) >= rules.unmoved_resemblance
        if not (unmoved and can_carry(rules, state, sitter, self.second, self.chance, self.skipped)):
            return None
        return self.observation(image, sitter, orientation=state.orientation, scanned=False)

    def observation(self, image: np.ndarray, sitter: Glimpse | None, **found: Any) -> Observation:
        signature, in_place = signatures(image, sitter.box, self.state.box or sitter.box) if sitter else (b"", b"")
        return Observation(
            self.second,
            fingerprint=self.fingerprint,
            sketch=_sketch(image),
            frame_size=(image.shape[1], image.shape[0]),
            sitter=sitter,
            signature=signature,
            signature_in_place=in_place,
            skipped=self.skipped,
            **found,
        )

    def observe(self, orientation: Orientation) -> Observation:
        engine, policy, references = self.engine, self.policy, self.references
        state = self.state if orientation == self.state.orientation else self.state.turned(orientation)
        image = upright(self.image, orientation)
        faces = engine.scan(image)[: MOST_COMPANIONS + 1]
        rivals = _rivals(policy, state, faces)
        # A poster or a bystander does not become the sitter just because the student has ducked out of view.
        sitter = next((face for face in rivals if not is_companion(policy, state, face.box)), None)

        recognition = liveness = None
        glimpsed = glimpse(image, sitter) if sitter else None
        carried = glimpsed and can_carry(policy.tracking, state, glimpsed, self.second, self.chance, self.skipped)
        for face in rivals[:2] if references.galleries and not carried else ():
            view, found = self.close_up(image, face, orientation)
            look = recognise(engine, view, engine.refine(view, found))
            # Whichever face matches is the sitter's, so that a visitor who leans in is an extra face.
            matches = rivals != [sitter] and compare(policy, references, state, look).probable
            if matches or face is sitter:
                recognition, recognised_in = look, view
            if matches:
                sitter, glimpsed = face, glimpse(image, face)
                break
        if recognition and print_test_due(policy.liveness, state, self.second):
            liveness = self.test_for_print(recognised_in, recognition)

        others = (face for face in faces if face is not sitter)
        return self.observation(
            image,
            glimpsed,
            others=tuple(Glimpse(face.box, patch(image, face.box), face.confidence) for face in others),
            recognition=recognition,
            liveness=liveness,
            orientation=orientation,
            black=not faces and is_black(image),
        )

    def close_up(self, image: np.ndarray, face: Face, orientation: Orientation) -> tuple[np.ndarray, Face]:
        """The picture to recognise a face in. For a small face in a full-size frame, that is the part round it."""
        if self.full is self.image or face.box.size >= self.policy.sight.small_size:
            return image, face
        full, (height, width) = upright(self.full, orientation), image.shape[:2]
        scale = full.shape[1] / width
        left = int(np.clip(face.box.x * scale - width / 2, 0, full.shape[1] - width))
        top = int(np.clip(face.box.y * scale - height / 2, 0, full.shape[0] - height))
        return full[top : top + height, left : left + width], face.moved(
            np.array([[scale, 0, -left], [0, scale, -top]])
        )

    def test_for_print(self, image: np.ndarray, seen: Recognition) -> float | None:
        return self.engine.liveness(image, seen.face) if fit_for_print_test(self.policy, seen) else None

    def may_be_sideways(self, seen: Observation) -> bool:
        """Whether to try the other orientations. A detector takes an inverted face for a poor one of a stranger."""
        policy, state = self.policy, self.state
        if seen.recognition:
            result = compare(policy, self.references, state, seen.recognition)
            if result.probable:
                return False
            if result.weight > 0 and not state.has_raised(Rule.STRANGER):
                return True
        elif seen.black or (seen.sitter and self.references.galleries):  # or the match is carried
            return False
        if _confidence(seen) >= policy.sight.plain_confidence:
            return False
        return state.searched is None or self.second - state.searched >= policy.tracking.search_seconds

    def search(self, seen: Observation) -> Observation:
        """The frame in another orientation, if that shows the student, or a face that is plainly upright."""
        sight = self.policy.sight
        orientation, confidence = best_other_orientation(self.engine, self.image, seen.orientation)
        if confidence > min(_confidence(seen), sight.least_confidence):
            other = self.observe(orientation)
            look = other.recognition
            matches = look and compare(self.policy, self.references, self.state, look).probable
            if matches or _confidence(other) > max(_confidence(seen), sight.upright_confidence):
                seen = other
        return replace(seen, searched=True)


def _confidence(seen: Observation) -> float:
    """The detector's, in the sitter's face. A close look at it has levelled it first."""
    if seen.recognition:
        return seen.recognition.face.confidence
    return seen.sitter.confidence if seen.sitter else 0


def _rivals(policy: Policy, state: State, faces: list[Face]) -> list[Face]:
    """The faces that may be the sitter's, likeliest first."""
    if len(faces) < 2:
        return faces
    last = state.box or faces[0].box
    least_size = min(faces[0].box.size, last.size) * policy.tracking.rival_size_share
    large = [face for face in faces if face.box.size >= least_size]
    return sorted(large, key=lambda face: (is_companion(policy, state, face.box), face.box.shift_from(last)))


def _sketch(image: np.ndarray) -> bytes:
    sample = cv2.resize(image, (SKETCH_SIZE[0] * 4, SKETCH_SIZE[1] * 4), interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(cv2.resize(sample, SKETCH_SIZE, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY).tobytes()
