import random
from dataclasses import replace
from itertools import cycle
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from proctoring.recognition.judging.gallery import Gallery, WrongEngine
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.photos import CannotEnrol, enrol_from_images, matches_photo
from proctoring.recognition.pipeline.replay import sit
from proctoring.recognition.pipeline.watch import References, judge_frame
from proctoring.recognition.vision.images import BadImage, as_live_frame
from tests import needs
from tests.kit.sitters import posed, sit_for
from tests.kit.webcam import expose, place, pose, with_poster

DICE = np.random.default_rng(0)


@pytest.fixture(autouse=True)
def same_noise_in_any_order():
    DICE.bit_generator.state = np.random.default_rng(0).bit_generator.state


@pytest.fixture(scope="module")
def people():
    return sorted(needs.shared_faces().glob("pointing04/*"))


@pytest.fixture(scope="module")
def enrolment(engine, people):
    return enrol_from_images(engine, DEFAULT_POLICY, [pose(people[0], 1, 0, pan) for pan in (0, -30, 30)])


def scene(person, beside=None):
    frame = place(pose(person, 2, 0, 0), DICE) if person else np.full((480, 640, 3), 170, np.uint8)
    if beside:
        frame[20:300, :180] = cv2.resize(pose(beside, 2, 0, 0)[:, 100:285], (180, 280))
    return frame


def watch(engine, enrolment, frames):
    sitting = sit(engine, DEFAULT_POLICY, enrolment, [expose(frame, DICE) for frame in frames], random.Random(0))
    return sitting, [each.kind for each in sitting.findings]


def test_a_student_who_sits_very_still_is_seldom_recognised_and_is_no_spoof(engine, people, enrolment):
    sitting, kinds = watch(engine, enrolment, [scene(people[0])] * 60)
    assert (set(sitting.outcomes), kinds) == ({"match"}, [])
    assert 60 / 15 <= sitting.recognitions <= 60 / 6


def test_both_opening_frames_of_a_replay_are_recognised_to_stand_in_for_the_check(engine, people, enrolment):
    assert watch(engine, enrolment, [scene(people[0])] * 4)[0].recognitions == 2


def test_a_face_that_has_not_moved_is_still_searched_round_every_third_frame(engine, people, enrolment, monkeypatch):
    monkeypatch.setattr(engine, "scan", scan := Mock(wraps=engine.scan))
    watch(engine, enrolment, [scene(people[0])] * 60)
    assert 60 / 3 <= scan.call_count < 60 * 0.7


def test_a_student_who_moves_every_second_is_recognised_every_second_or_third(engine, people, enrolment):
    frames = [place(pose(people[0], 2, 0, pan), DICE) for pan in (0, -30, 30) * 10]
    sitting, kinds = watch(engine, enrolment, frames)
    assert (set(sitting.outcomes), kinds) == ({"match"}, [])
    assert 30 / 3 <= sitting.recognitions <= 30 * 0.6


def test_a_swap_is_flagged_within_seconds_and_none_of_it_is_a_match(engine, people, enrolment):
    sitting, kinds = watch(engine, enrolment, [scene(people[second >= 10]) for second in range(20)])
    assert kinds == ["different_person"]
    assert sitting.findings[0].raised < 15
    assert "match" not in sitting.outcomes[10:]


def test_a_second_face_that_arrives_is_an_incident(engine, people, enrolment):
    sitting, kinds = watch(engine, enrolment, [scene(people[0], second >= 5 and people[1]) for second in range(20)])
    assert (set(sitting.outcomes), kinds) == ({"match"}, ["extra_face"])


def test_a_poster_is_neither_an_extra_face_nor_the_sitter_when_the_student_ducks(engine, people, enrolment):
    script = [people[0]] * 40 + [None] * 10 + [people[0]] * 20
    sitting, kinds = watch(engine, enrolment, [scene(person, beside=people[1]) for person in script])
    assert (set(sitting.outcomes[40:50]), kinds) == ({"no_face"}, [])


def test_a_printed_photo_is_a_spoof_and_the_person_is_not(engine):
    person = needs.shared_faces() / "nuaa/0001"
    live, printed = (
        [cv2.imread(str(path)) for path in sorted(person.glob(f"{kind}_*/*"))[:30]] for kind in ("live", "print")
    )
    enrolment = enrol_from_images(engine, DEFAULT_POLICY, live[::10])
    assert "spoof" not in watch(engine, enrolment, live)[1]
    assert "spoof" in watch(engine, enrolment, live[:5] + printed)[1]


def moved(frame, to=(320, 240), scale=1.0, roll=0.0):
    matrix = cv2.getRotationMatrix2D((320, 240), roll, scale)
    matrix[:, 2] += np.array(to) - (320, 240)
    return cv2.warpAffine(frame, matrix, (640, 480), borderMode=cv2.BORDER_REPLICATE)


TROUBLES = {
    "a head on a hand": lambda frame: moved(frame, roll=38),
    "a head on the other hand": lambda frame: moved(frame, roll=-50),
    "a camera on its side": lambda frame: cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE),
    "a camera upside down": lambda frame: cv2.rotate(frame, cv2.ROTATE_180),
    "leaning far back": lambda frame: moved(frame, scale=0.33),
    "leaning right in": lambda frame: moved(frame, scale=2.2),
    "a chin out of the picture": lambda frame: moved(frame, to=(320, 400)),
}


@pytest.fixture(scope="module")
def recordings():
    takes = (needs.shared_faces() / "nuaa" / take for take in ("0011/live_01_07_03", "0008/live_00_00_02"))
    return [[cv2.imread(str(path)) for path in sorted(take.iterdir())[:40]] for take in takes]


@pytest.mark.parametrize("trouble", TROUBLES.values(), ids=TROUBLES)
def test_the_student_is_confirmed_and_a_stranger_is_caught_despite(engine, recordings, trouble):
    own, other = recordings
    enrolment = enrol_from_images(engine, DEFAULT_POLICY, own[30::3])
    sitting, kinds = watch(engine, enrolment, [*own[:4], *map(trouble, own[4:30])])
    assert (set(sitting.outcomes), kinds, sitting.doubt) == ({"match"}, [], None)
    sitting, kinds = watch(engine, enrolment, [*own[:4], *map(trouble, other[:25])])
    assert "match" not in sitting.outcomes[4:]
    assert kinds or sitting.doubt


def test_a_small_face_asks_for_the_full_size_and_a_near_one_does_not(engine, people, enrolment):
    def step(scale):
        jpeg = as_live_frame(moved(scene(people[0]), scale=scale))
        return judge_frame(engine, DEFAULT_POLICY, References(enrolment, None), State(), jpeg, 0, 0)

    assert (step(0.33).full_size, step(1).full_size) == (True, False)


def test_a_poster_is_no_extra_face_when_the_camera_shakes(engine, people, enrolment):
    room = with_poster(scene(people[0]), pose(people[1], 2, 0, 0))
    frames = [moved(room, to=DICE.normal((320, 240), 4), roll=DICE.normal(0, 0.5)) for _ in range(60)]
    assert watch(engine, enrolment, frames)[1] == []


def test_a_black_picture_is_a_gap_and_a_very_dark_room_is_not(engine, people, enrolment):
    frames = [scene(people[0]), np.zeros((480, 640, 3), np.uint8), scene(people[0]) // 12, scene(None)]
    black, dark, empty = watch(engine, enrolment, frames)[0].outcomes[1:]
    assert (black, empty) == (None, "no_face")
    assert dark is not None


@pytest.mark.parametrize(("length", "kind"), [(1, "motionless"), (10, "repeating"), (40, None)])
def test_a_still_or_a_loop_with_fresh_noise_is_doubted_and_a_live_sitter_is_not(engine, recordings, length, kind):
    own = recordings[0]
    enrolment = enrol_from_images(engine, DEFAULT_POLICY, own[30::3])
    sitting, kinds = watch(engine, enrolment, (own[:length] * 60)[:60] if kind else own)
    assert (sitting.doubt and sitting.doubt.kind, kinds) == (kind, [])


def test_a_face_on_a_line_of_the_signatures_grid_is_not_taken_to_move_away_and_back(engine, recordings, monkeypatch):
    own, scan = recordings[0], engine.scan
    enrolment = enrol_from_images(engine, DEFAULT_POLICY, own[30::3])
    across = cycle([143.9, 144.1])  # a line for a face of this size

    def jittering(image, **more):
        return [replace(face, box=face.box._replace(x=next(across), width=128, height=128)) for face in scan(image)[:1]]

    monkeypatch.setattr(engine, "scan", jittering)
    sitting, kinds = watch(engine, enrolment, [own[0]] * 60)
    assert (sitting.doubt.kind, kinds) == ("motionless", [])


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_an_official_photo_matches_its_owner_alone_whichever_way_up_it_is(engine, people, enrolment, quarters):
    photos = [np.ascontiguousarray(np.rot90(scene(person), quarters)) for person in people[:3]]
    assert [matches_photo(engine, DEFAULT_POLICY, enrolment, photo) for photo in photos] == [True, False, False]


def test_ten_restless_honest_minutes_raise_nothing(engine, people):
    dice = np.random.default_rng(0)
    result = sit_for(engine, posed(people[2], dice), 600, dice)
    assert (result["incidents"], result["doubt"]) == ([], None)
    assert result["confirmed"][0] > 500


def test_with_no_reference_no_template_is_made(engine, people, monkeypatch):
    monkeypatch.setattr(engine, "read", None)
    step = judge_frame(engine, DEFAULT_POLICY, References(None, None), State(), as_live_frame(scene(people[0])), 7, 0)
    assert step.outcomes == {7: "unclear"}


def test_a_bad_frame_or_another_engines_gallery_is_refused(engine, enrolment):
    with pytest.raises(BadImage):
        judge_frame(engine, DEFAULT_POLICY, References(enrolment, None), State(), b"GIF89a", 0, 0)
    with pytest.raises(WrongEngine):
        judge_frame(engine, DEFAULT_POLICY, References(Gallery("dlib", enrolment.views), None), State(), b"", 0, 0)


def test_an_official_photo_matches_its_owner_alone(engine, people, enrolment):
    photos = [scene(person) for person in (*people, None)]
    assert [matches_photo(engine, DEFAULT_POLICY, enrolment, photo) for photo in photos] == [True] + [False] * len(
        people
    )


def test_pictures_that_cannot_be_enrolled_say_why(engine, people):
    for pictures, cause in (
        ([scene(None)], "no face"),
        ([scene(people[0]) // 16], "too dark"),
        ([np.hstack([scene(people[0]), scene(people[1])])], "more than one face"),
        ([scene(people[0]), scene(people[1])], "different people"),
    ):
        with pytest.raises(CannotEnrol, match=cause):
            enrol_from_images(engine, DEFAULT_POLICY, pictures)
