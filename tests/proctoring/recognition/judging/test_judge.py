"""The rules over time, on made-up observations: no engine is needed to say what a score should lead to."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proctoring.attempts.models.incident_kinds import incident_sentence
from proctoring.recognition.judging.gallery import Gallery, References, View, to_stored
from proctoring.recognition.judging.judge import judge
from proctoring.recognition.judging.observation import Glimpse, Observation, Recognition
from proctoring.recognition.judging.policy import DEFAULT_POLICY, Identity, Policy
from proctoring.recognition.judging.state import State
from proctoring.recognition.vision.faces import Box, Face
from proctoring.recognition.vision.quality import Quality

AXES = np.eye(128, dtype=np.float32)
GALLERY = Gallery("sface", (View(to_stored(AXES[0]), 0, 0, 90),))
BOTH = References(GALLERY, GALLERY)
SEAT = Box(160, 120, 90, 110)
LOOKS = [np.random.default_rng(seed).bytes(196) for seed in range(8)]
START = 1_800_000_000


def face(score, clarity=0.9, light=150, box=SEAT, axis=1, **more):
    template = score * AXES[0] + (1 - score**2) ** 0.5 * AXES[axis]
    found = Face(box, np.zeros((5, 2)), np.zeros((2, 3)), 0.93, 0, 0)
    seen = Recognition("sface", found, Quality(100, 0.4, light, 0, 0.7), clarity, template)
    return {"sitter": Glimpse(box, LOOKS[0], 0.93), "recognition": seen, **more}


def beside(look=0, x=40):
    return STUDENT | {"others": (Glimpse(Box(x, 60, 45, 55), LOOKS[look], 0.9),)}


def picture(number, seen=True):
    """The very same frame for the same number."""
    return {"fingerprint": number.to_bytes(4), "signature": np.random.default_rng(number).bytes(10) if seen else b""}


STUDENT, STRANGER, LOOK_ALIKE = face(0.88), face(0.1), face(0.5)
MASKED, HIDDEN, DARK = face(0.42, clarity=0.55), face(0.1, clarity=0.3), face(0.05, light=8)
CARRIED, NOBODY, GAP = {"sitter": STUDENT["sitter"]}, {}, None


class Sitting:
    def __init__(self, script, references=BOTH):
        self.outcomes, self.findings, self.steps, state = {}, {}, [], State()
        for second, fields in enumerate(script, START):
            if fields is GAP:
                continue
            plain = {"fingerprint": second.to_bytes(4), "sketch": bytes([120] * 192), "frame_size": (320, 240)}
            before = state.to_bytes()
            step = judge(DEFAULT_POLICY, references, state, Observation(second, **plain | fields))
            assert state.to_bytes() == before
            assert second in step.outcomes
            assert min(step.outcomes) >= second - 30
            state = State.from_bytes(step.state.to_bytes())
            self.outcomes |= step.outcomes
            self.findings |= {(each.kind, each.start): each for each in step.findings}
            self.steps.append(step)
        self.incidents = [
            (each.kind, each.start - START, each.raised - START, each.end - START) for each in self.findings.values()
        ]
        self.kinds = [kind for kind, *_ in self.incidents]
        marks = {"match": ".", "mismatch": "X", "unclear": "?", "no_face": "_"}
        self.timeline = "".join(marks[outcome] for _, outcome in sorted(self.outcomes.items()))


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
    assert Sitting([STUDENT] * 5 + [MASKED] * 200).timeline == "." * 205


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


def test_stored_bytes_come_back_whole_and_another_format_is_refused():
    assert Gallery.from_bytes(GALLERY.to_bytes()) == GALLERY
    for stored in (GALLERY, State()):
        with pytest.raises(ValueError, match="format"):
            type(stored).from_bytes(b"\x09" + stored.to_bytes()[1:])


def test_a_changed_threshold_changes_the_policys_version():
    assert Policy().version == DEFAULT_POLICY.version != Policy(identity=Identity(highest_bar=0.5)).version
