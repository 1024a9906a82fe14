"""State and observation in; state, outcomes and incidents out."""

from collections.abc import Mapping
from dataclasses import dataclass

from proctoring.recognition.judging import tracking
from proctoring.recognition.judging.company import judge_company
from proctoring.recognition.judging.doubts import ask_if_allowed
from proctoring.recognition.judging.evidence import EvidenceTally
from proctoring.recognition.judging.gallery import References
from proctoring.recognition.judging.identity import compare, learn
from proctoring.recognition.judging.liveness import judge_liveness, suspects_print
from proctoring.recognition.judging.observation import Observation, Recognition
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.judging.sight import faces_camera, fault, weakest_point
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Advice, Doubt, Finding, IncidentKind, Outcome, Rule
from proctoring.recognition.vision.orientation import Orientation


@dataclass(frozen=True)
class Step:
    state: State
    outcomes: Mapping[int, Outcome]  # this second's, and any earlier ones that are revised. A black frame has none.
    findings: tuple[Finding, ...] = ()  # incidents that are new or have changed
    ongoing: frozenset[IncidentKind] = frozenset()
    advice: Advice = Advice.NONE
    full_size: bool = False  # the face is small, so the next frames should come at the camera's full size

    @property
    def doubt(self) -> Doubt | None:
        return self.state.doubt

    @property
    def undecided(self) -> bool:
        """There is evidence of someone else, and not yet enough."""
        return Rule.STRANGER in self.state.episodes and not self.state.has_raised(Rule.STRANGER)

    @property
    def orientation(self) -> Orientation:
        return self.state.orientation


def judge(policy: Policy, references: References, state: State, seen: Observation) -> Step:
    state, second = state.turned(seen.orientation), seen.second
    evidence = EvidenceTally(policy, state, second)
    if seen.black:
        return Step(state, {}, ongoing=evidence.ongoing(), advice=Advice.NO_PICTURE)
    outcomes = tracking.follow(policy.tracking, state, seen.sitter, second, seen.skipped)
    if seen.scanned:
        state.scanned = second
        judge_company(policy, state, seen, evidence)
    judge_liveness(policy.liveness, state, seen, evidence)

    if seen.sitter is None:
        outcomes[second], remedy = Outcome.NO_FACE, Advice.NO_FACE
    elif seen.recognition:
        revised, remedy = _judge_identity(policy, references, state, seen.recognition, second, evidence)
        outcomes |= revised
    elif references.galleries:
        tracking.carry(state, second)
        outcomes[second], remedy = Outcome.MATCH, Advice.NONE
    else:
        outcomes[second], remedy = Outcome.UNCLEAR, Advice.NONE

    _judge_presence(policy, references, outcomes[second], evidence)
    _judge_confirmation(policy, seen, outcomes[second], evidence)
    ask_if_allowed(policy.second_looks, state, second)
    state.last_look = second
    state.searched = second if seen.searched else state.searched
    small = state.box is not None and state.box.size < policy.sight.small_size
    findings, advice = tuple(evidence.findings.values()), _advice(policy, remedy, evidence)
    return Step(state, outcomes, findings, evidence.ongoing(), advice, full_size=small and bool(references.galleries))


def _judge_identity(
    policy: Policy, references: References, state: State, seen: Recognition, second: int, evidence: EvidenceTally
) -> tuple[dict[int, Outcome], Advice]:
    rules, result = policy.identity, compare(policy, references, state, seen)
    if result.weight < 0:
        evidence.oppose(Rule.STRANGER, -result.weight)
    if result.outcome is Outcome.MATCH:
        outcomes = tracking.confirm(state, second)
    elif result.weight > 0:
        evidence.support(
            Rule.STRANGER, result.weight, rules.evidence_needed, score=result.score, expected=result.expected
        )
        outcomes = tracking.doubt(state)
    else:
        outcomes = tracking.wait(state, second)

    # A face that is probably the student's is asked for a second look, and is no incident.
    if result.probable and not evidence.weight(Rule.STRANGER):
        evidence.dismiss(Rule.HIDDEN)

    settled = result.outcome is Outcome.MATCH and not evidence.weight(Rule.STRANGER)
    if settled:
        learn(policy, state, seen, result)
    state.may_carry = settled and result.score >= result.expected * rules.weak_share and not suspects_print(state)
    poor = result.outcome is Outcome.UNCLEAR and faces_camera(policy.sight, seen)
    remedy = fault(policy.sight, seen) or (weakest_point(policy, seen.quality) if poor else Advice.FACE_CAMERA)
    return outcomes | {second: result.outcome}, remedy


def _judge_presence(policy: Policy, references: References, outcome: Outcome, evidence: EvidenceTally) -> None:
    rules = policy.presence
    if outcome is Outcome.NO_FACE:
        evidence.lasts(Rule.EMPTY, rules.absent_seconds)
    elif outcome is Outcome.MATCH:
        evidence.dismiss(Rule.EMPTY)
    else:  # one doubtful face does not end an absence, since a detector sometimes finds one in a chair
        evidence.oppose(Rule.EMPTY, rules.absent_seconds / 2)

    explained = evidence.raised(Rule.EMPTY) or IncidentKind.DIFFERENT_PERSON in evidence.findings
    if outcome is Outcome.MATCH or explained or not references.galleries:
        evidence.dismiss(Rule.HIDDEN)
    else:
        evidence.lasts(Rule.HIDDEN, rules.unverified_seconds)


def _judge_confirmation(policy: Policy, seen: Observation, outcome: Outcome, evidence: EvidenceTally) -> None:
    """A face that looks at the camera and is neither confirmed nor refused is a doubt. One that is writing is not."""
    rules = policy.second_looks
    if outcome is Outcome.MATCH or evidence.raised(Rule.STRANGER):
        evidence.oppose(Rule.UNCONFIRMED, rules.match_seconds * evidence.seconds)
    elif seen.recognition and faces_camera(policy.sight, seen.recognition):
        evidence.lasts(Rule.UNCONFIRMED, rules.unconfirmed_seconds)
    else:
        evidence.oppose(Rule.UNCONFIRMED, evidence.seconds)


def _advice(policy: Policy, remedy: Advice, evidence: EvidenceTally) -> Advice:
    """Say nothing about a glance away. Speak up in time for the student to prevent an incident."""
    waited = max(map(evidence.weight, (Rule.HIDDEN, Rule.EMPTY, Rule.UNCONFIRMED)))
    if waited >= policy.presence.advice_seconds or evidence.raised(Rule.STRANGER):
        return remedy
    if evidence.weight(Rule.COMPANY) >= policy.presence.extra_face_seconds / 2:
        return Advice.SEVERAL_FACES
    return Advice.NONE
