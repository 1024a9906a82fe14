"""Doubts that watching cannot settle, and what a second look makes of them."""

from proctoring.recognition.judging.policy import SecondLooks
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Doubt, DoubtKind

HOUR = 3600


def hold_doubt(state: State, kind: DoubtKind, since: int) -> None:
    """One second look settles every doubt, so only the first is kept."""
    state.doubt = state.doubt or Doubt(kind, since)


def ask_if_allowed(rules: SecondLooks, state: State, second: int) -> None:
    if state.doubt and state.doubt.asked is None:
        recent = tuple(each for each in state.asked if second - each < HOUR)
        if len(recent) < rules.most_an_hour:
            state.doubt, state.asked = state.doubt._replace(asked=second), (*recent, second)
