"""Made-up observations, and a sitting judged from them: no engine is needed to say what a score should lead to."""

import numpy as np

from proctoring.recognition.judging.gallery import Gallery, References, View, to_stored
from proctoring.recognition.judging.judge import judge
from proctoring.recognition.judging.observation import Glimpse, Observation, Recognition
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.vision.faces import Box, Face
from proctoring.recognition.vision.quality import Quality

AXES = np.eye(128, dtype=np.float32)
GALLERY = Gallery("sface", (View(to_stored(AXES[0]), 0, 0, 90),))
BOTH = References(GALLERY, GALLERY)
SEAT = Box(160, 120, 90, 110)
LOOKS = [np.random.default_rng(seed).bytes(196) for seed in range(8)]
START = 1_800_000_000


def face(score, clarity=0.9, light=150, box=SEAT, axis=1, pitch=0, **more):
    template = score * AXES[0] + (1 - score**2) ** 0.5 * AXES[axis]
    found = Face(box, np.zeros((5, 2)), np.zeros((2, 3)), 0.93, 0, pitch)
    seen = Recognition("sface", found, Quality(100, 0.4, light, 0, 0.7), clarity, template)
    return {"sitter": Glimpse(box, LOOKS[0], 0.93), "recognition": seen, **more}


def beside(look=0, x=40):
    return STUDENT | {"others": (Glimpse(Box(x, 60, 45, 55), LOOKS[look], 0.9),)}


def signed(signature):
    return {"signature": signature, "signature_in_place": signature}


def picture(number, seen=True):
    """The very same frame for the same number."""
    return {"fingerprint": number.to_bytes(4)} | signed(np.random.default_rng(number).bytes(10) if seen else b"")


def with_noise(numbers):
    """The student, in the same picture for the same number but for a camera's noise."""
    dice = np.random.default_rng(0)
    signatures = (np.frombuffer(picture(number)["signature"], np.uint8) for number in numbers)
    return [STUDENT | signed((each + dice.integers(6, size=10, dtype=np.uint8)).tobytes()) for each in signatures]


STUDENT, STRANGER, LOOK_ALIKE = face(0.88), face(0.1), face(0.5)
MASKED, HIDDEN, DARK = face(0.42, clarity=0.55), face(0.1, clarity=0.3), face(0.05, light=8)
CARRIED, NOBODY, GAP = {"sitter": STUDENT["sitter"]}, {}, None


class Sitting:
    def __init__(self, script, references=BOTH, state=None):
        self.outcomes, self.findings, self.steps, state = {}, {}, [], state or State()
        first = START if state.last_look is None else state.last_look + 1
        for second, fields in enumerate(script, first):
            if fields is GAP:
                continue
            plain = {"fingerprint": second.to_bytes(4), "sketch": bytes([120] * 192), "frame_size": (320, 240)}
            before = state.to_bytes()
            step = judge(DEFAULT_POLICY, references, state, Observation(second, **plain | fields))
            assert state.to_bytes() == before
            assert (second in step.outcomes) != fields.get("black", False)
            assert all(each >= second - 30 for each in step.outcomes)
            state = State.from_bytes(step.state.to_bytes())
            self.outcomes |= step.outcomes
            self.findings |= {(each.kind, each.start): each for each in step.findings}
            self.steps.append(step)
        self.state = state
        self.incidents = [
            (each.kind, each.start - START, each.raised - START, each.end - START) for each in self.findings.values()
        ]
        self.kinds = [kind for kind, *_ in self.incidents]
        marks = {"match": ".", "mismatch": "X", "unclear": "?", "no_face": "_"}
        self.timeline = "".join(marks[outcome] for _, outcome in sorted(self.outcomes.items()))
