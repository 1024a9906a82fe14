"""Signs that the camera shows a picture or a recording, and not the student."""

from proctoring.recognition.judging.evidence import Evidence, Rule
from proctoring.recognition.judging.observation import Observation
from proctoring.recognition.judging.policy import Liveness
from proctoring.recognition.judging.state import State

FINGERPRINT_BYTES = 4
# Frame n is kept in the first tier whose stride does not divide n, so a few slots reach back over hours.
TIER_STRIDES = (2, 8, 64, 512)
TIER_SLOTS = 12


def print_test_due(rules: Liveness, state: State, second: int) -> bool:
    return state.tested_live is None or second - state.tested_live >= rules.every_seconds or suspects_print(state)


def suspects_print(state: State) -> bool:
    episode = state.episodes.get(Rule.PRINT)
    return episode is not None and episode.raised is None


def judge_liveness(rules: Liveness, state: State, seen: Observation, evidence: Evidence) -> None:
    if seen.liveness is not None:
        state.tested_live = seen.second
        if seen.liveness < rules.print_score:
            evidence.support(Rule.PRINT, 1, rules.print_looks, liveness=seen.liveness)
        else:
            evidence.oppose(Rule.PRINT, rules.print_looks / 2)
    _forget(rules, state, Rule.PRINT, seen.second, evidence)

    # Sensor noise and breathing make every live frame differ, however still the student sits. A covered lens does
    # repeat itself, but it shows no face.
    frozen = seen.fingerprint == state.fingerprint
    state.fingerprint = seen.fingerprint
    if seen.sitter and frozen:
        evidence.lasts(Rule.FROZEN, rules.frozen_seconds, frozen=1)
        return
    evidence.dismiss(Rule.FROZEN)
    if seen.sitter and _shown_before(state, seen.fingerprint):
        evidence.support(Rule.LOOP, 1, rules.loop_repeats, looped=1)
    _forget(rules, state, Rule.LOOP, seen.second, evidence)


def _forget(rules: Liveness, state: State, rule: Rule, second: int, evidence: Evidence) -> None:
    if rule in state.episodes and second - state.episodes[rule].end > rules.patience_seconds:
        evidence.dismiss(rule)


def _shown_before(state: State, fingerprint: bytes) -> bool:
    if fingerprint in state.fingerprints:
        return True
    state.frames += 1
    tier = sum(state.frames % stride == 0 for stride in TIER_STRIDES)
    kept = bytearray(state.fingerprints.ljust((len(TIER_STRIDES) + 1) * TIER_SLOTS * FINGERPRINT_BYTES))
    first, end = (each * TIER_SLOTS * FINGERPRINT_BYTES for each in (tier, tier + 1))
    kept[first:end] = kept[first + FINGERPRINT_BYTES : end] + fingerprint
    state.fingerprints = bytes(kept)
    return False
