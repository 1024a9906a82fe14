"""Evidence builds over time, and one real event makes one incident."""

from proctoring.recognition.judging.doubts import hold_doubt
from proctoring.recognition.judging.policy import Policy
from proctoring.recognition.judging.state import EvidenceRun, State
from proctoring.recognition.judging.verdicts import DOUBTS, INCIDENTS, Finding, IncidentKind, Rule


class EvidenceTally:
    """Weighs one second's signs for and against each rule, in the state that it is given."""

    def __init__(self, policy: Policy, state: State, second: int) -> None:
        self._policy, self._state, self._second = policy, state, second
        self.findings: dict[IncidentKind, Finding] = {}
        elapsed = 1 if state.last_look is None else second - state.last_look
        self.seconds = min(elapsed, policy.presence.most_seconds_a_look)  # that this look stands for

    def weight(self, rule: Rule) -> float:
        episode = self._state.episodes.get(rule)
        return episode.weight if episode else 0

    def raised(self, rule: Rule) -> bool:
        return self._state.has_raised(rule)

    def ongoing(self) -> frozenset[IncidentKind]:
        return frozenset(INCIDENTS[rule] for rule, each in self._state.episodes.items() if each.raised is not None)

    def lasts(self, rule: Rule, needed: float, **figures: float) -> None:
        """Count time. It is only the time between two looks that agree which can be put down to either."""
        episode = self._state.episodes.get(rule)
        agreed = episode is not None and episode.end == self._state.last_look
        self.support(rule, self.seconds if agreed else 1, needed, **figures)

    def support(self, rule: Rule, weight: float, needed: float, **figures: float) -> None:
        """Add evidence. The incident reports the mean of each figure over its looks."""
        now = self._second
        before = self._state.episodes.get(rule) or EvidenceRun(now, now)
        weight = min(before.weight + weight, needed)
        totals = {name: before.totals.get(name, 0) + value for name, value in figures.items()}
        episode = EvidenceRun(before.start, now, before.raised, weight, before.looks + 1, totals)
        if episode.raised is None and weight >= needed:
            if rule in DOUBTS:
                hold_doubt(self._state, DOUBTS[rule], episode.start)
            else:
                episode = self._raise(INCIDENTS[rule], episode)
        self._state.episodes[rule] = episode
        if episode.raised is not None:
            kind = INCIDENTS[rule]
            self._state.incidents[kind] = episode
            means = {name: round(total / episode.looks, 3) for name, total in totals.items()}
            self.findings[kind] = Finding(kind, episode.start, episode.raised, now, means | {"looks": episode.looks})

    def _raise(self, kind: IncidentKind, episode: EvidenceRun) -> EvidenceRun:
        earlier = self._state.incidents.get(kind)
        if earlier and episode.start - earlier.end <= self._policy.presence.same_event_seconds:
            return episode._replace(start=earlier.start, raised=earlier.raised)
        return episode._replace(raised=self._second)

    def oppose(self, rule: Rule, weight: float) -> None:
        if (episode := self._state.episodes.pop(rule, None)) and episode.weight > weight:
            self._state.episodes[rule] = episode._replace(weight=episode.weight - weight)

    def dismiss(self, rule: Rule) -> None:
        self._state.episodes.pop(rule, None)
