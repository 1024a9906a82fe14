"""One frame of a quiz: find the faces, recognise the sitter if it matters, and have the second judged."""

import zlib

import cv2
import numpy as np

from proctoring.judging.company import MOST_COMPANIONS, SKETCH_SIZE
from proctoring.judging.gallery import References, require_engine
from proctoring.judging.identity import compare
from proctoring.judging.judge import Step, judge
from proctoring.judging.liveness import FINGERPRINT_BYTES, print_test_due
from proctoring.judging.observation import Observation, Recognition
from proctoring.judging.policy import Policy
from proctoring.judging.sight import fault
from proctoring.judging.state import State
from proctoring.judging.tracking import can_carry
from proctoring.judging.verdicts import Outcome
from proctoring.pipeline.looking import glimpse, recognise
from proctoring.vision.engines import Engine
from proctoring.vision.faces import Face
from proctoring.vision.images import decode_frame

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
    rivals = [face for face in faces if face.box.size >= faces[0].box.size * policy.tracking.rival_size_share]
    if last := state.box:
        rivals.sort(key=lambda face: face.box.shift_from(last))
    glimpses = {face: glimpse(image, face) for face in faces}

    sitter = rivals[0] if rivals else None
    recognition = liveness = None
    if sitter and references.galleries and not can_carry(policy.tracking, state, glimpses[sitter], second, chance):
        sitter, recognition = _find_student(engine, policy, references, state, image, rivals[:2])
        if print_test_due(policy.liveness, state, second) and _fit_for_print_test(policy, recognition):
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


def _find_student(
    engine: Engine, policy: Policy, references: References, state: State, image: np.ndarray, rivals: list[Face]
) -> tuple[Face, Recognition]:
    """The face that matches, so that a visitor who leans in is an extra face. Failing that, the one being followed."""
    tried = []
    for face in rivals:
        recognition = recognise(engine, image, engine.refine(image, face))
        if len(rivals) == 1 or compare(policy, references, state, recognition).outcome is Outcome.MATCH:
            return face, recognition
        tried.append((face, recognition))
    return tried[0]


def _fit_for_print_test(policy: Policy, seen: Recognition) -> bool:
    rules = policy.liveness
    clear = seen.quality.light >= rules.least_light and seen.clarity >= rules.least_clarity
    return clear and not fault(policy.sight, seen)


def _sketch(image: np.ndarray) -> bytes:
    sample = cv2.resize(image, (SKETCH_SIZE[0] * 4, SKETCH_SIZE[1] * 4), interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(cv2.resize(sample, SKETCH_SIZE, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY).tobytes()
