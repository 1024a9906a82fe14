"""What the server does to a sitting's state round a second look. The capture itself is in `capture`."""

import math

from proctoring.recognition.judging.challenge import Capture, Refusal, Verdict
from proctoring.recognition.judging.doubts import ask_if_allowed, hold_doubt
from proctoring.recognition.judging.evidence import DOUBTS, EvidenceTally
from proctoring.recognition.judging.identity import keep_face
from proctoring.recognition.judging.judge import Step
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Doubt, DoubtKind, Finding, IncidentKind, Rule

__all__ = ["Doubt", "DoubtKind", "raise_doubt", "settle_doubt"]

RECORDINGS = (DoubtKind.REPEATING, DoubtKind.MOTIONLESS)
# Any other refusal is the picture's fault.
FAILURES = (Refusal.NOT_LIVE, Refusal.NOT_RECOGNISED, Refusal.PERSON_CHANGED)
# Honest students make these. Another try gives a cheat nothing that walking away would not.
SLIPS = (Refusal.TIMED_OUT, Refusal.WRONG_TURN)


def raise_doubt(policy: Policy, state: State, kind: DoubtKind, second: int) -> Step:
    """Add a doubt that the frames do not show. One that is open already stays as it is."""
    state = state.copy()
    hold_doubt(state, kind, second)
    ask_if_allowed(policy.second_looks, state, second)
    return Step(state, {}, ongoing=EvidenceTally(policy, state, second).ongoing())


def settle_doubt(policy: Policy, state: State, capture: Capture, second: int, last_try: bool = True) -> Step:
    """End the open doubt with a second look that finished at `second`. A failure gives a finding as long as the look.

    A poor picture accuses nobody, nor does a slip before the last try: the doubt stays open for another.
    """
    if capture.verdict is Verdict.PENDING:
        raise ValueError("A second look settles nothing until it has passed or failed.")
    state, doubt, second = state.copy(), state.doubt, max(second, state.last_look or 0)
    evidence = EvidenceTally(policy, state, second)
    if doubt is None or capture.refusal not in (None, *FAILURES, *(SLIPS if last_try else ())):
        return Step(state, {}, ongoing=evidence.ongoing())
    state.doubt = None
    for rule in DOUBTS:
        evidence.dismiss(rule)
    if capture.verdict is Verdict.FAILED:
        # A failure does not show that the face was someone else's.
        flat = doubt.kind in RECORDINGS or capture.refusal is Refusal.NOT_LIVE
        kind = IncidentKind.SPOOF if flat else IncidentKind.UNVERIFIED
        began = max(doubt.since, second - math.ceil(capture.last_at_ms / 1000))
        finding = Finding(kind, began, began, second, {"second_look": 1, "doubted_seconds": second - doubt.since})
        return Step(state, {}, (finding,), evidence.ongoing())
    evidence.dismiss(Rule.HIDDEN)
    keep_face(policy.identity, state, capture.views[0].template)
    # Nobody who has turned their head comes back to the very same place. Someone excused from turning never left it.
    if doubt.kind in RECORDINGS and capture.spare_turn:
        state.recording = state.repeated
    state.signatures = state.repeated = b""
    return Step(state, {}, ongoing=evidence.ongoing())
