"""Signs that the camera shows a picture or a recording, and not the student."""

from proctoring.recognition.judging.evidence import EvidenceTally
from proctoring.recognition.judging.observation import Observation
from proctoring.recognition.judging.policy import Liveness
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Rule
from proctoring.recognition.vision.signature import SIGNATURE_BYTES, difference

FINGERPRINT_BYTES = 4
# Frame n is kept in the first tier whose stride does not divide n, so 64 slots reach back over 20 minutes.
TIER_STRIDES = (3, 24, 240)
TIER_STARTS = (0, 6, 46, 59, 64)
REPEATED_SLOTS = 12


def print_test_due(rules: Liveness, state: State, second: int) -> bool:
    return state.tested_live is None or second - state.tested_live >= rules.every_seconds or suspects_print(state)


def suspects_print(state: State) -> bool:
    episode = state.episodes.get(Rule.PRINT)
    return episode is not None and episode.raised is None


def judge_liveness(rules: Liveness, state: State, seen: Observation, evidence: EvidenceTally) -> None:
    if seen.liveness is not None:
        state.tested_live = seen.second
        if seen.liveness < rules.print_score:
            evidence.support(Rule.PRINT, 1, rules.print_looks, liveness=seen.liveness)
        else:
            evidence.oppose(Rule.PRINT, rules.print_looks / 2)
    for rule in (Rule.PRINT, Rule.LOOP, Rule.RESUMED):
        if rule in state.episodes and seen.second - state.episodes[rule].end > rules.patience_seconds:
            evidence.dismiss(rule)

    # Sensor noise makes every live frame differ, however still the student sits.
    frozen = seen.fingerprint == state.fingerprint
    state.fingerprint = seen.fingerprint
    if seen.sitter and frozen:
        evidence.lasts(Rule.FROZEN, rules.frozen_seconds, frozen=1)
        return
    evidence.dismiss(Rule.FROZEN)
    if seen.signature:
        _judge_repeats(rules, state, seen, evidence)


def _judge_repeats(rules: Liveness, state: State, seen: Observation, evidence: EvidenceTally) -> None:
    """A living sitter sways and breathes, and having moved, never comes back to the very same place."""
    signature, nearest = seen.signature, difference(seen.signature, state.signatures)
    # In one place, or the detector's jitter across a line of the grid would pass for moving away and back.
    moved = difference(seen.signature_in_place, state.signature)
    state.signature = signature
    if nearest >= rules.same_difference:
        _remember(state, signature)
    if nearest < rules.still_difference:
        evidence.lasts(Rule.MOTIONLESS, rules.motionless_seconds)
        if difference(signature, state.repeated) >= rules.same_difference:
            state.repeated = (state.repeated + signature)[-REPEATED_SLOTS * SIGNATURE_BYTES :]
    else:
        evidence.oppose(Rule.MOTIONLESS, rules.movement_seconds * evidence.seconds)
    # A loop is seldom caught at the very same frame, so the further the sitter has just moved, the more leeway.
    if moved >= rules.still_difference and nearest < max(rules.same_difference, moved * rules.return_share):
        evidence.support(Rule.REPEATING, 1, rules.near_repeats)
        if nearest == 0:
            evidence.support(Rule.LOOP, 1, rules.loop_repeats, looped=1)
    else:
        evidence.oppose(Rule.REPEATING, 1 / rules.near_repeat_seconds)
    if difference(signature, state.recording) < rules.same_difference:
        evidence.support(Rule.RESUMED, 1, rules.loop_repeats, resumed=1)


def _remember(state: State, signature: bytes) -> None:
    state.frames += 1
    tier = sum(state.frames % stride == 0 for stride in TIER_STRIDES)
    first, end = (slot * SIGNATURE_BYTES for slot in TIER_STARTS[tier : tier + 2])
    kept = state.signatures or signature * TIER_STARTS[-1]
    state.signatures = kept[:first] + kept[first + SIGNATURE_BYTES : end] + signature + kept[end:]
