"""When a doubt arises, and what settles it."""

from dataclasses import replace

import pytest

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.capture import Purpose, Refusal, begin_capture
from proctoring.recognition.pipeline.second_look import Doubt, DoubtKind, raise_doubt, settle_doubt
from proctoring.recognition.pipeline.watch import finish
from tests.kit.observations import GAP, MASKED, NOBODY, START, STRANGER, STUDENT, Sitting, face, with_noise

STILL, LOOP = [1] * 60, [*range(10)] * 6


def answered(state, refusal=None, turns=True, seen=STUDENT):
    capture = begin_capture(DEFAULT_POLICY, Purpose.SECOND_LOOK, 0, 0, turns=turns)
    capture = replace(capture, done=len(capture.tasks), refusal=refusal, views=(seen["recognition"].view(),))
    return settle_doubt(DEFAULT_POLICY, state, capture, state.last_look + 1)


@pytest.mark.parametrize(
    ("script", "kind"),
    [(with_noise(STILL), "motionless"), (with_noise(LOOP), "repeating"), ([STUDENT] + [MASKED] * 20, "unconfirmed")],
)
def test_a_doubt_accuses_nobody_and_stays_until_it_is_settled(script, kind):
    sitting = Sitting(script + with_noise(range(100, 400)))
    doubt = finish(DEFAULT_POLICY, sitting.state).doubt
    assert (doubt.kind, sitting.incidents) == (kind, [])
    assert START < doubt.since < doubt.asked < START + len(script)
    step = answered(sitting.state)
    assert (step.doubt, step.findings) == (None, ())


@pytest.mark.parametrize(
    "script",
    [
        with_noise(range(900)),
        with_noise(number - number % 40 if number % 40 < 30 else number for number in range(900)),
        ([STUDENT] + [face(0.2, clarity=0.4, pitch=-70)] * 60 + [NOBODY] * 10) * 10,
        ([STUDENT] + [face(0.2, clarity=0.4, pitch=pitch) for pitch in (-70, -30, -80)] * 25) * 10,
        ([STUDENT] * 10 + [MASKED] * 10) * 20,
        [STUDENT, MASKED, *[GAP] * 600, MASKED],
        [STUDENT] + [STRANGER] * 100,
    ],
    ids=["moving", "still for a while", "writing", "writing and glancing", "a hand", "a gap", "already an incident"],
)
def test_no_doubt_arises_from(script):
    assert Sitting(script).state.doubt is None


def test_a_face_that_is_not_confirmed_is_told_what_to_change_before_it_is_asked():
    step = Sitting([STUDENT] + [face(0.42, clarity=0.55, light=50)] * 16).steps[-1]
    assert (step.advice, step.doubt) == ("too_dark", None)


def test_the_face_of_a_pass_is_known_afterwards():
    passed = answered(Sitting([STUDENT] + [MASKED] * 20).state, seen=MASKED)
    assert Sitting([MASKED] * 100, state=passed.state).timeline.endswith("." * 100)


@pytest.mark.parametrize(("script", "kind"), [(with_noise(LOOP), "spoof"), ([STUDENT] + [MASKED] * 20, "unverified")])
def test_a_failure_is_an_incident(script, kind):
    step = answered(Sitting(script).state, Refusal.TIMED_OUT)
    [finding] = step.findings
    assert (finding.kind, finding.start, step.doubt) == (kind, START + len(script), None)


def test_a_poor_picture_in_a_second_look_leaves_the_doubt_open():
    state = Sitting(with_noise(LOOP)).state
    step = answered(state, Refusal.TOO_DARK)
    assert (step.doubt, step.findings) == (state.doubt, ())


@pytest.mark.parametrize("numbers", [STILL, LOOP], ids=["a still", "a loop"])
def test_a_recording_that_resumes_after_a_pass_is_an_incident_even_much_later(numbers):
    passed = answered(Sitting(with_noise(numbers)).state)
    sitting = Sitting(with_noise([*range(100, 700), *numbers]), state=passed.state)
    [finding] = sitting.findings.values()
    assert (finding.kind, finding.figures["resumed"]) == ("spoof", 1)


def test_a_student_who_sits_still_again_after_a_pass_is_only_asked_again():
    passed = answered(Sitting(with_noise(STILL)).state)
    sitting = Sitting(with_noise([2] * 60), state=passed.state)
    assert (sitting.state.doubt.kind, sitting.incidents) == ("motionless", [])


def test_a_student_who_cannot_turn_is_not_accused_for_staying_where_they_were():
    passed = answered(Sitting(with_noise(STILL)).state, turns=False)
    assert not Sitting(with_noise(STILL), state=passed.state).incidents


def test_a_fourth_doubt_in_an_hour_is_held_and_asked_when_the_hour_is_up():
    state = Sitting([STUDENT]).state
    for second in range(START, START + 3):
        step = raise_doubt(DEFAULT_POLICY, state, DoubtKind.CAMERA_CHANGED, second)
        assert step.doubt == Doubt(DoubtKind.CAMERA_CHANGED, second, second)
        state = answered(step.state).state
    step = raise_doubt(DEFAULT_POLICY, state, DoubtKind.CAMERA_CHANGED, START + 3)
    later = Sitting([*[GAP] * 3598, STUDENT, STUDENT], state=step.state)
    assert [each.doubt.asked for each in (step, *later.steps)] == [None, None, START + 3600]


def test_a_second_doubt_does_not_replace_an_open_one():
    state = Sitting(with_noise(LOOP)).state
    assert raise_doubt(DEFAULT_POLICY, state, DoubtKind.CAMERA_CHANGED, START + 99).state == state


def test_an_unfinished_second_look_settles_nothing():
    with pytest.raises(ValueError, match="passed or failed"):
        settle_doubt(DEFAULT_POLICY, State(), begin_capture(DEFAULT_POLICY, Purpose.SECOND_LOOK, 0, 0), 0)
