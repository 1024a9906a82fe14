"""Is this face the student's? One recognition's answer, and what the sitting learns from it."""

from dataclasses import dataclass

from proctoring.judging.gallery import References, from_stored, to_stored
from proctoring.judging.observation import Recognition
from proctoring.judging.policy import Policy
from proctoring.judging.sight import Grade, grade
from proctoring.judging.state import State
from proctoring.judging.verdicts import Advice, Outcome


@dataclass(frozen=True)
class Comparison:
    outcome: Outcome
    grade: Grade
    advice: Advice
    score: float
    anchored: float  # the score without the sitting's own faces
    familiar: float  # the score against today's faces alone
    bar: float  # below which this face counts against the sitter
    against: float  # the weight of that evidence, from 0 to 1


def compare(policy: Policy, references: References, state: State, seen: Recognition) -> Comparison:
    rules, face = policy.identity, seen.face
    scores = [seen.score(policy, gallery) for gallery in references.galleries]
    familiar = scores[-1]
    if state.own_faces:
        familiar = max(familiar, policy.score(seen.engine, (from_stored(state.own_faces) @ seen.template).max()))
    score, anchored = (scores[0] + familiar) / 2, (scores[0] + scores[-1]) / 2

    seen_as, advice = grade(policy.sight, face, seen.quality)
    bar, needed = rules.covered_mismatch_score, rules.covered_match_score
    if seen_as is Grade.GOOD:
        bar, needed = rules.mismatch_score, rules.match_score
        fallen = min(state.usual_score * rules.fall_share, rules.most_fall_score)
        if fallen > bar and score < fallen + rules.doubt_band:
            plain = max(each.resemblance(seen.thumbnail) for each in references.galleries)
            if plain >= policy.sight.plain_resemblance:
                bar, needed = fallen, max(needed, fallen + rules.doubt_band)

    against = 0.0
    if seen_as is not Grade.POOR and score < bar:
        against = min(0.5 + (bar - score) / rules.full_evidence_margin / 2, 1)
        against *= 1 if seen_as is Grade.GOOD else rules.fair_face_weight
    if score >= needed:
        outcome = Outcome.MATCH
    else:
        outcome = Outcome.MISMATCH if against and seen_as is Grade.GOOD else Outcome.UNCLEAR
    return Comparison(outcome, seen_as, advice, score, anchored, familiar, bar, against)


def learn(policy: Policy, state: State, seen: Recognition, match: Comparison) -> None:
    """Note how well this sitter scores, and keep a face of theirs that shows something new."""
    rules = policy.identity
    if match.grade is not Grade.GOOD:
        return
    state.usual_score += (match.score - state.usual_score) * (0.2 if state.usual_score else 1)
    if match.anchored >= rules.own_face_score and match.familiar < rules.own_face_novelty:
        state.own_faces = (*state.own_faces, to_stored(seen.template))[-rules.own_faces :]
