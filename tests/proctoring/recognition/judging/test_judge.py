"""The rules over time, on made-up observations: no engine is needed to say what a score should lead to."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proctoring.attempts.models.incident_kinds import incident_sentence
from proctoring.recognition.judging.gallery import Gallery, References
from proctoring.recognition.judging.policy import DEFAULT_POLICY, Identity, Policy
from proctoring.recognition.judging.state import State
from tests.kit.observations import (
    CARRIED,
    DARK,
    GALLERY,
    GAP,
    HIDDEN,
    LOOK_ALIKE,
    MASKED,
    NOBODY,
    SEAT,
    STRANGER,
    STUDENT,
    Sitting,
    beside,
    face,
    picture,
)


def test_a_swap_is_one_incident_raised_on_the_third_look_and_explained_with_its_numbers():
    sitting = Sitting([STUDENT] * 5 + [STRANGER] * 200 + [STUDENT] * 5)
    assert sitting.incidents == [("different_person", 5, 7, 204)]
    assert not sitting.steps[-1].ongoing
    [finding] = sitting.findings.values()
    sentence = incident_sentence(finding.kind, 200, finding.figures)
    assert all(part in sentence for part in ("3 minutes", "200 pictures", "0.10", "0.88"))


def test_two_bad_looks_now_and_then_never_add_up():
    assert not Sitting(([STUDENT] * 3 + [STRANGER] * 2) * 50).incidents


def test_a_look_alike_is_caught_by_the_fall_although_a_masked_student_scores_less():
    assert Sitting([STUDENT] * 5 + [LOOK_ALIKE] * 5).kinds == ["different_person"]
    assert not Sitting([STUDENT] * 5 + [MASKED] * 200).incidents
    assert Sitting([MASKED] * 200, References(GALLERY, None)).timeline == "." * 200


@pytest.mark.parametrize("opening", [0, 5])
def test_a_look_alike_who_spoils_the_picture_is_neither_confirmed_nor_accused(opening):
    sitting = Sitting([STUDENT] * opening + [face(0.45, clarity=0.55)] * 200)
    assert (sitting.timeline, sitting.incidents) == ("." * opening + "?" * 200, [])


def test_odd_looks_in_a_long_poor_picture_never_add_up():
    assert not Sitting([STUDENT] + ([MASKED] * 20 + [STRANGER]) * 20).incidents


def test_a_student_whose_light_fades_slowly_stays_confirmed():
    fading = [face(share, clarity=share + 0.05) for share in np.linspace(0.85, 0.42, 200)]
    assert Sitting(fading).timeline == "." * 200


def test_a_swap_straight_after_the_check_needs_no_history():
    assert Sitting([LOOK_ALIKE] * 3).kinds == ["different_person"]


def test_a_slow_change_does_not_walk_the_reference_over_to_someone_else():
    assert Sitting([face(score) for score in np.linspace(0.95, 0.1, 600)]).kinds == ["different_person"]


@pytest.mark.parametrize(("poor", "advice"), [(HIDDEN, "uncover_face"), (DARK, "too_dark")])
def test_a_poor_face_brings_advice_and_then_unverified_but_never_an_accusation(poor, advice):
    sitting = Sitting([STUDENT] + [poor] * 120)
    assert sitting.timeline == "." + "?" * 120
    assert [sitting.steps[second].advice for second in (10, 20)] == ["", advice]
    assert sitting.incidents == [("unverified", 1, 90, 120)]


def test_hiding_and_leaving_by_turns_is_still_unverified():
    assert Sitting([STUDENT] + ([NOBODY] * 10 + [HIDDEN] * 10) * 6).kinds == ["unverified"]


def test_an_absence_is_one_incident_and_a_short_one_is_none():
    sitting = Sitting([STUDENT] + [NOBODY] * 25 + [STUDENT] + [NOBODY] * 100 + [HIDDEN] + [NOBODY] * 100)
    assert sitting.incidents == [("absent", 27, 56, 227)]


def test_a_carried_match_stands_only_if_the_next_recognition_agrees():
    assert Sitting([STUDENT, CARRIED, CARRIED, STUDENT]).timeline == "...."
    assert Sitting([STUDENT, CARRIED, CARRIED, STRANGER, STUDENT]).timeline == ".??X."
    assert Sitting([STUDENT, CARRIED] + [NOBODY] * 15).timeline == ".?" + "_" * 15


def test_an_unbroken_track_between_two_matches_is_confirmed_and_a_broken_one_is_not():
    assert Sitting([STUDENT, HIDDEN, HIDDEN, STUDENT]).timeline == "...."
    assert Sitting([STUDENT, HIDDEN, *[NOBODY] * 4, HIDDEN, STUDENT]).timeline == ".?____?."
    assert Sitting([STUDENT, face(0.1, clarity=0.3, box=SEAT._replace(x=20)), STUDENT]).timeline == ".?."


def test_a_gap_raises_nothing():
    assert not Sitting([NOBODY, *[GAP] * 600, NOBODY, HIDDEN, *[GAP] * 600, HIDDEN]).incidents


@pytest.mark.parametrize(("seen", "kind"), [(STRANGER, "different_person"), (NOBODY, "absent")])
def test_looking_every_fifth_second_hides_nothing(seen, kind):
    assert Sitting([STUDENT] + [seen, *[GAP] * 4] * 8).kinds == [kind]


def test_with_no_reference_only_presence_is_judged():
    sitting = Sitting([CARRIED] * 200 + [NOBODY] * 30, References(None, None))
    assert (sitting.timeline, sitting.kinds) == ("?" * 200 + "_" * 30, ["absent"])


def test_a_second_person_who_stays_is_an_incident_but_a_poster_or_a_passer_by_is_not():
    assert Sitting([beside(look % 8) for look in range(100)]).kinds == ["extra_face"]
    assert not Sitting([beside()] * 300).incidents
    assert not Sitting([beside(), beside(), beside(1)] * 100).incidents, "it flickers"
    assert not Sitting([beside()] * 50 + [beside(1)] * 50).incidents, "a lamp is switched on"
    assert not Sitting(([beside()] * 10 + [beside(x=280)] * 10) * 5).incidents, "the camera is moved"
    assert not Sitting(([STUDENT] * 20 + [beside(look, 40 * look) for look in range(6)]) * 5).incidents


def test_a_frozen_or_looping_feed_is_a_spoof_but_a_stall_or_a_covered_lens_is_not():
    def showing(numbers, seen=STUDENT):
        return Sitting([seen | picture(number, seen) for number in numbers]).kinds

    assert showing([1] * 60) == ["spoof"]
    for length in (5, 40, 300):
        assert showing(itertools.islice(itertools.cycle(range(length)), 900)) == ["spoof"]
    assert showing([number // 10 for number in range(300)]) == []
    assert showing([1] * 60, NOBODY) == ["absent"]


def test_a_print_is_a_spoof_that_still_matches_and_an_odd_low_reading_is_not():
    sitting = Sitting([face(0.88, liveness=0.01)] * 20)
    assert (sitting.timeline, sitting.kinds) == ("." * 20, ["spoof"])
    assert not Sitting([face(0.88, liveness=reading) for reading in (0.01, 0.01, 0.9) * 30]).incidents


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([STUDENT, STRANGER, MASKED, HIDDEN, NOBODY, GAP, beside(1), beside(2), face(0.75, axis=2)]),
            st.integers(1, 40),
        ),
        max_size=8,
    )
)
def test_whatever_happens_the_state_stays_small_and_incidents_of_a_kind_never_overlap(spells):
    sitting = Sitting([seen for seen, seconds in spells for _ in range(seconds)])
    assert all(len(step.state.to_bytes()) < 1800 for step in sitting.steps)
    assert all(start <= raised <= end for _, start, raised, end in sitting.incidents)
    for earlier, later in itertools.pairwise(sorted(sitting.incidents)):
        assert earlier[0] != later[0] or earlier[3] < later[1]


def test_a_black_picture_has_no_outcome_and_is_no_absence():
    sitting = Sitting([STUDENT] + [{"black": True}] * 200 + [STUDENT])
    assert (sitting.timeline, sitting.incidents, sitting.steps[1].advice) == ("..", [], "no_picture")


def test_black_pictures_now_and_then_do_not_hide_an_absence():
    assert Sitting([STUDENT] + [NOBODY, {"black": True}] * 20).kinds == ["absent"]


def test_the_state_stays_small_with_its_memory_of_pictures_full():
    sitting = Sitting([STUDENT | picture(number) for number in range(300)])
    assert len(sitting.steps[-1].state.to_bytes()) < 1500


def test_stored_bytes_come_back_whole_and_another_format_is_refused():
    assert Gallery.from_bytes(GALLERY.to_bytes()) == GALLERY
    for stored in (GALLERY, State()):
        with pytest.raises(ValueError, match="format"):
            type(stored).from_bytes(b"\x09" + stored.to_bytes()[1:])


def test_a_changed_threshold_changes_the_policys_version():
    assert Policy().version == DEFAULT_POLICY.version != Policy(identity=Identity(highest_bar=0.5)).version
