"""Following the sitter between recognitions: when a match may be carried, and when seconds are revised."""

from proctoring.recognition.judging.observation import Glimpse
from proctoring.recognition.judging.policy import Tracking
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Outcome
from proctoring.recognition.vision.appearance import resemblance


def can_carry(rules: Tracking, state: State, sitter: Glimpse, second: int, chance: float, skipped: int = 0) -> bool:
    """Whether the face is so plainly the one just recognised that recognising it again can wait."""
    if not state.may_carry or state.matched is None or state.seen != state.last_look:
        return False
    if not _follows(rules, state, sitter, second, skipped):
        return False
    steadiness, looks = _steadiness(rules, state, sitter), len(state.carried)
    allowed = next(each for each in rules.carries if steadiness >= each.least_resemblance)
    spot_check = looks >= rules.certain_looks and chance < allowed.spot_check_chance
    return looks < allowed.looks and second - state.matched < rules.most_carry_seconds and not spot_check


def _follows(rules: Tracking, state: State, sitter: Glimpse, second: int, skipped: int) -> bool:
    return (
        state.seen is not None
        and state.box is not None
        and second - state.seen - skipped <= rules.unbroken_seconds
        and skipped <= rules.most_skipped_seconds
        and sitter.box.shift_from(state.box) <= rules.unbroken_shift
    )


def _steadiness(rules: Tracking, state: State, sitter: Glimpse) -> float:
    stayed = state.box is not None and sitter.box.shift_from(state.box) <= rules.steady_shift
    alike = resemblance(state.appearance, sitter.appearance)
    return min(state.steadiness, 1 if stayed else rules.moved_resemblance, alike)


def follow(rules: Tracking, state: State, sitter: Glimpse | None, second: int, skipped: int = 0) -> dict[int, Outcome]:
    """Move the track to this second. Returns the carried matches that nothing confirmed while there was time."""
    oldest = second - rules.revision_seconds
    state.tracked = tuple(each for each in state.tracked if each > oldest)
    state.carried = tuple(each for each in state.carried if each > oldest)
    if sitter:
        if not _follows(rules, state, sitter, second, skipped):
            state.matched, state.tracked = None, ()
        elif state.matched is not None:
            state.tracked += tuple(range(second - skipped, second))
            state.steadiness = _steadiness(rules, state, sitter)
        state.seen, state.box = second, sitter.box
        state.appearance, state.alignment = sitter.appearance, sitter.alignment
    if sitter or not state.carried:
        return {}
    due = max(state.carried[0] + rules.confirm_seconds, state.carried[-1])
    return _take_back(state) if second > due + rules.unbroken_seconds else {}


def _take_back(state: State) -> dict[int, Outcome]:
    carried, state.carried = state.carried, ()
    return dict.fromkeys(carried, Outcome.UNCLEAR)


def carry(state: State, second: int) -> None:
    state.carried += (second,)


def confirm(state: State, second: int) -> dict[int, Outcome]:
    """A match vouches for every second of an unbroken track that began with a match."""
    tracked = state.tracked
    state.matched, state.carried, state.tracked, state.steadiness = second, (), (), 1
    return dict.fromkeys(tracked, Outcome.MATCH)


def wait(state: State, second: int) -> dict[int, Outcome]:
    """Recognition could not tell. Nothing since the last match stands, unless another follows."""
    if state.matched is not None:
        state.tracked += (*state.carried, second)
    return _take_back(state)


def doubt(state: State) -> dict[int, Outcome]:
    """Recognition spoke against the sitter, so no later match can vouch for the seconds round it."""
    state.matched, state.tracked = None, ()
    return _take_back(state)
