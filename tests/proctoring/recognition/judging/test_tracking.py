"""How long a match is carried, by how much the face changes from one look to the next."""

import numpy as np
import pytest

from proctoring.recognition.judging.observation import Glimpse
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.tracking import can_carry
from proctoring.recognition.pipeline.replay import every_frame
from proctoring.recognition.vision.appearance import resemblance
from tests.kit.observations import CARRIED, GAP, NOBODY, SEAT, STUDENT, Sitting

SAME = STUDENT["sitter"]


def changed(to):
    """The student's face, as like the usual one as that."""
    usual = np.frombuffer(SAME.appearance, np.uint8)
    noise = np.random.default_rng(1).integers(256, size=usual.size)
    mixes = ((usual * (1 - share) + noise * share).astype(np.uint8).tobytes() for share in np.linspace(0, 1, 400))
    return Glimpse(SEAT, min(mixes, key=lambda mix: abs(resemblance(SAME.appearance, mix) - to)), 0.93)


def carried_looks(faces, chance=1, policy=DEFAULT_POLICY, skipped=0):
    state = Sitting([STUDENT]).state
    for count, sitter in enumerate(faces):
        if not can_carry(policy.tracking, state, sitter, state.last_look + 1 + skipped, chance, skipped):
            return count
        state = Sitting([*[GAP] * skipped, {"sitter": sitter, "skipped": skipped}], state=state).state
    return len(faces)


@pytest.mark.parametrize(("alike", "looks"), [(0.3, 1), (0.7, 2), (0.845, 7), (0.95, 14)])
def test_the_less_a_face_changes_the_longer_its_match_is_carried(alike, looks):
    assert carried_looks([changed(alike), SAME] * 20) == looks


@pytest.mark.parametrize("alike", [0.7, 0.845])
def test_one_change_ends_a_still_faces_long_carry_at_once(alike):
    assert carried_looks([SAME] * 9 + [changed(alike)] * 20) == 9


def test_a_long_carry_outlasts_a_glance_away_and_not_an_absence():
    still = [STUDENT] + [CARRIED] * 14
    assert Sitting([*still, NOBODY, NOBODY, STUDENT]).timeline == "." * 15 + "__."
    assert Sitting(still + [NOBODY] * 4).timeline == "." + "?" * 14 + "____"


@pytest.mark.parametrize(("alike", "chance", "looks"), [(0.845, 0.07, 2), (0.95, 0.07, 14), (0.95, 0.03, 2)])
def test_even_a_still_face_is_recognised_by_chance(alike, chance, looks):
    assert carried_looks([changed(alike), SAME] * 20, chance) == looks


@pytest.mark.parametrize(("alike", "skipped", "looks"), [(0.95, 2, 4), (0.845, 3, 3), (0.7, 2, 2), (0.95, 8, 1)])
def test_under_overload_no_match_is_carried_for_fifteen_seconds(alike, skipped, looks):
    assert carried_looks([changed(alike), SAME] * 20, skipped=skipped) == looks


def test_every_frame_carries_nothing():
    assert carried_looks([SAME] * 5, policy=every_frame(DEFAULT_POLICY)) == 0


def test_a_blank_appearance_resembles_nothing():
    blank = bytes(len(SAME.appearance))
    assert resemblance(blank, SAME.appearance) == resemblance(SAME.appearance, blank) == resemblance(blank, blank) == 0
