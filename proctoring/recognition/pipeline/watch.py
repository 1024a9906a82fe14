"""One frame of a quiz: find the faces, recognise the sitter if it matters, and have the second judged."""

import zlib

import cv2
import numpy as np

from proctoring.recognition.judging.company import MOST_COMPANIONS, SKETCH_SIZE, is_companion
from proctoring.recognition.judging.gallery import References, require_engine
from proctoring.recognition.judging.identity import compare
from proctoring.recognition.judging.judge import Step, judge
from proctoring.recognition.judging.liveness import FINGERPRINT_BYTES, print_test_due
from proctoring.recognition.judging.observation import Observation, Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.judging.sight import fault
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.tracking import can_carry
from proctoring.recognition.judging.verdicts import Outcome
from proctoring.recognition.pipeline.looking import glimpse, recognise
from proctoring.recognition.vision.engines import Engine
from proctoring.recognition.vision.faces import Face
from proctoring.recognition.vision.images import decode_frame

__all__ = ["References", "Step", "finish", "judge_frame"]


def judge_frame(
    engine: Engine, policy: Policy, references: References, state: State, jpeg: bytes, second: int, chance: float
) -> Step:
    """`second` only rises, and may jump. `chance` is uniform in [0, 1), and must be hidden from the student."""
    return judge(policy, references, state, observe(engine, policy, references, state, jpeg, second, chance))


def finish(policy: Policy, state: State) -> Step:
    """End a sitting. Its last few carried matches stand, since no recognition will come to dispute them."""
    ended = state.copy()
    ended.carried, ended.tracked, ended.episodes, ended.may_carry = (), (), {}, False
    return Step(ended, {})


def observe(
    engine: Engine, policy: Policy, references: References, state: State, jpeg: bytes, second: int, chance: float
) -> Observation:
    require_engine(engine.name, *references.galleries)
    image = decode_frame(jpeg)
    faces = engine.scan(image)[: MOST_COMPANIONS + 1]
    glimpses = {face: glimpse(image, face) for face in faces}
    rivals = _rivals(policy, state, faces)
    # A poster or a bystander does not become the sitter just because the student has ducked out of view.
    sitter = next((face for face in rivals if not is_companion(policy.presence, state, face.box)), None)

    recognition = liveness = None
    carried = sitter and can_carry(policy.tracking, state, glimpses[sitter], second, chance)
    for face in rivals[:2] if references.galleries and not carried else ():
        look = recognise(engine, image, engine.refine(image, face))
        if face is sitter:
            recognition = look
        # Whichever face matches is the sitter's, so that a visitor who leans in is an extra face.
        if rivals != [sitter] and compare(policy, references, state, look).outcome is Outcome.MATCH:
            sitter, recognition = face, look
            break
    if recognition and print_test_due(policy.liveness, state, second) and _fit_for_print_test(policy, recognition):
        liveness = engine.liveness(image, recognition.face)

    return Observation(
        second,
        fingerprint=zlib.crc32(jpeg).to_bytes(FINGERPRINT_BYTES),
        sketch=_sketch(image),
        frame_size=(image.shape[1], image.shape[0]),
        sitter=glimpses.pop(sitter) if sitter else None,
        others=tuple(glimpses.values()),
        recognition=recognition,
        liveness=liveness,
    )


def _rivals(policy: Policy, state: State, faces: list[Face]) -> list[Face]:
    """The faces that may be the sitter's, likeliest first."""
    if len(faces) < 2:
        return faces
    last = state.box or faces[0].box
    least_size = min(faces[0].box.size, last.size) * policy.tracking.rival_size_share
    large = [face for face in faces if face.box.size >= least_size]
    return sorted(large, key=lambda face: (is_companion(policy.presence, state, face.box), face.box.shift_from(last)))


def _fit_for_print_test(policy: Policy, seen: Recognition) -> bool:
    rules = policy.liveness
    clear = seen.quality.light >= rules.least_light and seen.clarity >= rules.least_clarity
    return clear and not fault(policy.sight, seen)


def _sketch(image: np.ndarray) -> bytes:
    sample = cv2.resize(image, (SKETCH_SIZE[0] * 4, SKETCH_SIZE[1] * 4), interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(cv2.resize(sample, SKETCH_SIZE, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY).tobytes()
