"""Is this face the student's? One recognition's answer, and what the sitting learns from it.

No fixed threshold serves: a look-alike in good light outscores the student behind a mask. So each score is held against
what the student would be expected to score, given how clear this face is and how well this sitter has matched so far.
"""

from dataclasses import dataclass

from proctoring.recognition.judging.gallery import Gallery, References, from_stored, to_stored
from proctoring.recognition.judging.observation import Recognition
from proctoring.recognition.judging.policy import Identity, Policy
from proctoring.recognition.judging.sight import faces_camera, fault, is_plain
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Outcome, Rule


@dataclass(frozen=True)
class FaceComparison:
    outcome: Outcome
    score: float
    anchored: float  # the score without the sitting's own faces
    familiar: float  # the score against today's faces alone
    expected: float
    usual: float
    weight: float  # as evidence of someone else: at most 1, and negative for a match
    probable: bool  # above the bar for so poor a picture, whether or not that is enough to confirm anyone


def compare(policy: Policy, references: References, state: State, seen: Recognition) -> FaceComparison:
    rules = policy.identity
    scores = [seen.score(policy, gallery) for gallery in references.galleries]
    familiar = scores[-1]
    if state.own_faces:
        own = policy.score(seen.engine, (from_stored(state.own_faces) @ seen.template).max())
        familiar = max(familiar, own)
    anchored = (scores[0] + scores[-1]) / 2
    score = min((scores[0] + familiar) / 2, anchored + rules.most_own_face_lift)

    expected = seen.clarity * (state.level or _assumed_level(policy, references))
    if _is_obscured(rules, seen):
        expected *= rules.obscured_share
    plain = is_plain(policy.sight, seen)
    bar = min(expected * rules.bar_share - rules.bar_allowance, rules.highest_bar)
    bar = max(bar, rules.plain_bar) if plain else bar
    needed = max(bar + rules.doubt_band, rules.least_match_score)
    probable, doubt = score >= needed, state.episodes.get(Rule.STRANGER)
    usual = state.usual_score or _assumed_score(policy, references)
    if faces_camera(policy.sight, seen):
        needed = max(needed, min(usual * rules.usual_share, rules.highest_usual_need))
    outcome, weight = Outcome.UNCLEAR, 0.0
    if doubt and probable and score < needed + rules.comeback_margin:
        weight = -rules.near_match_weight if doubt.raised is None else 0
    elif score >= needed:
        outcome, weight = Outcome.MATCH, -rules.match_weight * min((score - bar) / rules.full_match_margin, 1)
    elif score < bar and not fault(policy.sight, seen):
        trust = 1 if plain and score < rules.plain_bar else min(seen.clarity / rules.clear_clarity, 1) ** 2
        weight = trust * min(0.5 + (bar - score) / rules.full_evidence_margin / 2, 1)
        if trust == 1 and not _is_obscured(rules, seen):
            outcome = Outcome.MISMATCH
    return FaceComparison(outcome, score, anchored, familiar, expected, usual, weight, probable)


def _is_obscured(rules: Identity, seen: Recognition) -> bool:
    bowed = seen.face.pitch < -rules.bowed_degrees and seen.clarity < rules.bowed_clarity
    return bowed or (seen.face.confidence < rules.covered_confidence and seen.quality.light >= rules.covered_light)


def is_match(policy: Policy, references: References, seen: Recognition) -> bool:
    """One look, with no history to go by."""
    return compare(policy, references, State(), seen).outcome is Outcome.MATCH


def _assumed_level(policy: Policy, references: References) -> float:
    rules, enrolment, check = policy.identity, references.enrolment, references.check
    nearest = references.galleries[-1]
    level = (rules.same_day_level if check else rules.other_day_level) * min(nearest.clarity / rules.best_clarity, 1)
    if not (enrolment and check):
        return level
    score = _score_at_check(policy, enrolment, check)
    return (level + min(score * 100 / max(check.views[0].clarity_percent, 1), rules.highest_level)) / 2


def _assumed_score(policy: Policy, references: References) -> float:
    if not (references.enrolment and references.check):
        return 0
    return (_score_at_check(policy, references.enrolment, references.check) + policy.identity.same_day_score) / 2


def _score_at_check(policy: Policy, enrolment: Gallery, check: Gallery) -> float:
    """How well the student matches their enrolment today."""
    front = check.views[0]
    return policy.score(check.engine, enrolment.cosine(check.templates[0], front.yaw, front.pitch))


def learn(policy: Policy, state: State, seen: Recognition, match: FaceComparison) -> None:
    """Note how well this sitter scores, and keep a face of theirs that shows something new."""
    rules = policy.identity
    if faces_camera(policy.sight, seen):
        state.usual_score = match.usual + (match.score - match.usual) * (rules.usual_rate if match.usual else 1)
    if seen.clarity < rules.learning_clarity or match.score < match.expected * rules.learning_share:
        return
    level = min(match.score / seen.clarity, rules.highest_level)
    state.level += (level - state.level) * (rules.learning_rate if state.level else 1)
    state.best_level = max(state.best_level, state.level)
    state.level = max(state.level, state.best_level * rules.least_level_share)
    anchored = match.anchored >= rules.own_face_score and seen.clarity >= rules.own_face_clarity
    if anchored and match.familiar < rules.own_face_novelty:
        keep_face(rules, state, to_stored(seen.template))


def keep_face(rules: Identity, state: State, template: bytes) -> None:
    state.own_faces = (*state.own_faces, template)[-rules.own_faces :]
