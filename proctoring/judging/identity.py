"""Is this face the student's? One recognition's answer, and what the sitting learns from it.

No fixed threshold serves: a look-alike in good light outscores the student behind a mask. So each score is held against
what the student would be expected to score, given how clear this face is and how well this sitter has matched so far.
"""

from dataclasses import dataclass

from proctoring.judging.evidence import Rule
from proctoring.judging.gallery import Gallery, References, from_stored, to_stored
from proctoring.judging.observation import Recognition
from proctoring.judging.policy import Identity, Policy
from proctoring.judging.sight import fault
from proctoring.judging.state import State
from proctoring.judging.verdicts import Outcome


@dataclass(frozen=True)
class Comparison:
    outcome: Outcome
    score: float
    anchored: float  # the score without the sitting's own faces
    familiar: float  # the score against today's faces alone
    expected: float
    weight: float  # as evidence of someone else: at most 1, and negative for a match


def compare(policy: Policy, references: References, state: State, seen: Recognition) -> Comparison:
    rules = policy.identity
    scores = [seen.score(policy, gallery) for gallery in references.galleries]
    familiar = scores[-1]
    if state.own_faces:
        familiar = max(familiar, policy.score(seen.engine, (from_stored(state.own_faces) @ seen.template).max()))
    score, anchored = (scores[0] + familiar) / 2, (scores[0] + scores[-1]) / 2

    expected = seen.clarity * (state.level or _assumed_level(rules, references))
    if _is_obscured(rules, seen):
        expected *= rules.obscured_share
    bar, needed = _bars(rules, expected)
    if Rule.STRANGER in state.episodes:
        needed += rules.comeback_margin
    outcome, weight = Outcome.UNCLEAR, 0.0
    if score >= needed:
        outcome, weight = Outcome.MATCH, -rules.match_weight * min((score - bar) / rules.full_match_margin, 1)
    elif score < bar and not fault(policy.sight, seen):
        trust = min(seen.clarity / rules.clear_clarity, 1) ** 2
        weight = trust * min(0.5 + (bar - score) / rules.full_evidence_margin / 2, 1)
        if trust == 1 and not _is_obscured(rules, seen):
            outcome = Outcome.MISMATCH
    return Comparison(outcome, score, anchored, familiar, expected, weight)


def _is_obscured(rules: Identity, seen: Recognition) -> bool:
    bowed = seen.face.pitch < -rules.bowed_degrees and seen.clarity < rules.bowed_clarity
    return bowed or (seen.face.confidence < rules.covered_confidence and seen.quality.light >= rules.covered_light)


def _bars(rules: Identity, expected: float) -> tuple[float, float]:
    """The score below which a face counts against the sitter, and the score from which it matches."""
    bar = min(expected * rules.bar_share - rules.bar_allowance, rules.highest_bar)
    return bar, max(bar + rules.doubt_band, rules.least_match_score)


def is_match(policy: Policy, references: References, seen: Recognition) -> bool:
    """One look, with no history to go by."""
    return compare(policy, references, State(), seen).outcome is Outcome.MATCH


def _assumed_level(rules: Identity, references: References) -> float:
    def level(gallery: Gallery | None, when_clear: float) -> list[float]:
        return [when_clear * min(gallery.clarity / rules.best_clarity, 1)] if gallery else []

    levels = level(references.enrolment, rules.other_day_level) + level(references.check, rules.same_day_level)
    return sum(levels) / len(levels)


def learn(policy: Policy, state: State, seen: Recognition, match: Comparison) -> None:
    """Note how well this sitter scores, and keep a face of theirs that shows something new."""
    rules = policy.identity
    if seen.clarity < rules.learning_clarity or match.score < match.expected * rules.learning_share:
        return
    level = min(match.score / seen.clarity, rules.highest_level)
    state.level += (level - state.level) * (rules.learning_rate if state.level else 1)
    anchored = match.anchored >= rules.own_face_score and seen.clarity >= rules.own_face_clarity
    if anchored and match.familiar < rules.own_face_novelty:
        state.own_faces = (*state.own_faces, to_stored(seen.template))[-rules.own_faces :]
