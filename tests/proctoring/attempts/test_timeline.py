from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from proctoring.attempts.timeline import Mark, Run, flatten, marks_of, read_marks, write_marks
from proctoring.live.frame_clock import JITTER_SECONDS, FrameClock
from proctoring.recognition.judging.verdicts import Outcome

seconds = st.integers(0, 40)
runs = st.builds(Run, seconds, seconds, st.sampled_from(Mark))


@given(st.lists(st.lists(runs, max_size=5), max_size=3), seconds, seconds)
def test_flattening_agrees_with_looking_at_each_second(layers, start, length):
    def mark_at(second):
        for layer in layers:
            if marks := {run.mark for run in layer if run.start <= second < run.end}:
                return min(marks, key=list(Mark).index)
        return Mark.GAP

    timeline = flatten(layers, start, start + length)
    assert [run.mark for run in timeline.runs for _ in range(run.seconds)] == list(
        map(mark_at, range(start, start + length))
    )
    assert all(one.end == other.start and one.mark != other.mark for one, other in pairwise(timeline.runs))


@given(st.lists(st.dictionaries(st.integers(100, 140), st.sampled_from(Outcome), max_size=4)))
def test_marks_read_back_as_last_written(writes):
    marks, expected = "", {}
    for outcomes in writes:
        marks, expected = write_marks(100, marks, marks_of(outcomes)), expected | outcomes
    read = {second: run.mark.name for run in read_marks(100, marks) for second in range(run.start, run.end)}
    assert read == {second: outcome.name for second, outcome in expected.items()}


def claimed(arrivals):
    clock = FrameClock()
    return [(now, slot.second) for now in arrivals if (slot := clock.place(now)) and not slot.late]


@given(st.integers(5, 100), st.floats(0, 0.5))
def test_a_burst_after_a_stall_loses_no_frame_and_repeats_no_second(stalled, apart):
    clock = FrameClock()
    slots = [clock.place(now) for now in [1000, *(1000 + stalled + n * apart for n in range(stalled))]]
    assert len({slot.second for slot in slots}) == stalled + 1
    assert all(1000 < slot.second < 1000 + stalled for slot in slots if slot.late)


@given(st.lists(st.floats(1000, 1060)).map(sorted))
def test_no_timing_of_frames_claims_a_second_twice_or_far_from_its_own(arrivals):
    claims = list(claimed(arrivals))
    assert all(one[1] < other[1] for one, other in pairwise(claims))
    assert all(-0.5 <= now - second < JITTER_SECONDS for now, second in claims)


@given(st.floats(0, 1), st.lists(st.floats(0, 0.45), min_size=2, max_size=60))
def test_a_frame_a_second_on_an_uneven_network_leaves_no_gap(phase, delays):
    seconds = [second for _, second in claimed(1000 + phase + tick + delay for tick, delay in enumerate(delays))]
    assert seconds == list(range(seconds[0], seconds[0] + len(delays)))


@given(st.floats(0, 1), st.lists(st.tuples(st.integers(1, 5), st.floats(0, 0.45)), min_size=1, max_size=40))
def test_a_browser_that_waits_as_it_is_told_is_heard_throughout_and_one_that_waits_longer_is_not(phase, waits):
    clock, tick = FrameClock(), 1000 + phase
    first = clock.place(tick).second
    for wait, delay in waits:
        clock.allow_wait(wait)
        tick += wait
        assert abs(clock.place(tick + delay).second - tick) < JITTER_SECONDS
    assert clock.heard_since == first
    assert clock.place(tick + waits[-1][0] + JITTER_SECONDS + 1).second == clock.heard_since
