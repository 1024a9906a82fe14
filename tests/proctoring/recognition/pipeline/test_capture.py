from collections import Counter
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.capture import Purpose, begin_capture, capture_frame
from proctoring.recognition.vision.images import decode_frame, encode_jpeg, upright_frame
from tests import needs
from tests.kit.actors import SECONDS_A_FRAME, follower, one_sided, perform, photo, relay
from tests.kit.webcam import place, pose, with_poster


@pytest.fixture
def dice():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def people():
    return sorted(needs.shared_faces().glob("pointing04/*"))


@pytest.fixture(scope="module")
def enrolment(engine, people):
    return perform(engine, follower(people[0], 1), None, np.random.default_rng(1)).gallery


def test_the_order_of_turns_depends_on_the_seed_and_has_both_sides():
    orders = {begin_capture(DEFAULT_POLICY, Purpose.CHECK, seed, 0).tasks for seed in range(60)}
    assert len(orders) == 8
    assert all({"left", "right"} <= set(order) for order in orders)


def test_everyone_who_turns_as_asked_enrols_and_passes(engine, people, dice):
    for person in people:
        gallery = perform(engine, follower(person, 1), None, dice).gallery
        assert min(view.yaw for view in gallery.views) < -20 < 20 < max(view.yaw for view in gallery.views)
        assert perform(engine, follower(person, 2, 30), gallery, dice).verdict == "passed"


@pytest.mark.parametrize(
    ("actor", "refusal"),
    [
        (lambda me, other: photo(me), "timed_out"),
        (lambda me, other: photo(me, 40), "timed_out"),
        (lambda me, other: one_sided(me), "wrong_turn"),
        (lambda me, other: relay(follower(me, 2), follower(other, 2)), "person_changed"),
        (lambda me, other: follower(other, 2), "not_recognised"),
    ],
    ids=["a still", "a warped still", "the wrong order", "a change of person", "someone else"],
)
def test_the_check_refuses(engine, people, enrolment, dice, actor, refusal):
    step = perform(engine, actor(*people[:2]), enrolment, dice)
    assert (step.verdict, step.refusal, step.gallery) == ("failed", refusal, None)


def test_a_student_who_takes_a_while_to_follow_each_prompt_passes(engine, people, enrolment, dice):
    pan = 0

    def slowly(capture):
        nonlocal pan
        pan += 15 * int(np.sign({"left": -45, "right": 45}.get(capture.prompt, 0) - pan)) * (capture.waited >= 1.5)
        return pose(people[0], 2, 0, pan)

    assert perform(engine, slowly, enrolment, dice).verdict == "passed"


def test_a_student_excused_from_turns_and_the_flash_is_asked_for_neither(engine, people, enrolment, dice):
    def still(capture):
        assert (capture.prompt, capture.screen) == ("centre", "normal")
        return pose(people[0], 2, 0, 0)

    assert perform(engine, still, enrolment, dice, turns=False, flash=False).verdict == "passed"


def test_an_even_response_to_the_flash_adds_a_turn_and_fails_nobody(engine, people, enrolment, dice):
    def lit(capture):
        return cv2.convertScaleAbs(follower(people[0], 2)(capture), alpha=0.7 if capture.screen == "dark" else 1)

    step = perform(engine, lit, enrolment, dice)
    assert step.verdict == "passed"
    planned = begin_capture(DEFAULT_POLICY, Purpose.CHECK, int(np.random.default_rng(0).integers(1 << 32)), 0)
    assert step.capture.tasks == (*planned.tasks[:3], planned.spare_turn, "return", *planned.tasks[3:])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda still: still // 6, "too_dark"),
        (lambda still: cv2.GaussianBlur(still, (0, 0), 5), "blurred"),
        (lambda still: cv2.copyMakeBorder(still, *[300] * 4, cv2.BORDER_REPLICATE), "too_far"),
        (lambda still: np.hstack([still[:, 100:290]] * 2), "several_faces"),
        (lambda still: np.full_like(still, 128), "no_face"),
        (np.zeros_like, "no_picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_enrolment_refuses_a_poor_picture_and_says_what_to_change(engine, people, dice, spoil, cause):
    still = spoil(pose(people[0], 1, 0, 0))
    step = perform(engine, lambda capture: still, None, dice)
    assert (step.advice, step.refusal) == (cause, cause)


CAMERAS = {
    "on its side": (partial(cv2.rotate, rotateCode=cv2.ROTATE_90_CLOCKWISE), 270, False),
    "on its other side": (partial(cv2.rotate, rotateCode=cv2.ROTATE_90_COUNTERCLOCKWISE), 90, False),
    "upside down": (partial(cv2.rotate, rotateCode=cv2.ROTATE_180), 180, False),
    "mirroring": (partial(cv2.flip, flipCode=1), 0, True),
    "upside down and mirroring": (partial(cv2.flip, flipCode=0), 180, True),
}


@pytest.mark.parametrize(("camera", "orientation", "mirrored"), CAMERAS.values(), ids=CAMERAS)
def test_a_student_enrols_and_passes_on_a_camera(engine, people, enrolment, dice, camera, orientation, mirrored):
    own = perform(engine, follower(people[0], 1), None, dice, camera).gallery
    assert perform(engine, follower(people[0], 2), own, dice).verdict == "passed"
    step = perform(engine, follower(people[0], 2), enrolment, dice, camera)
    assert (step.verdict, step.orientation, step.gallery.mirrored) == ("passed", orientation, mirrored)

    portrait = upright_frame(encode_jpeg(camera(place(pose(people[0], 2, 0, 0), dice)), 640, 80), step.orientation)
    assert engine.scan(decode_frame(portrait))[0].confidence > 0.9


def test_allowing_for_a_mirror_gives_no_recording_better_odds_than_one_in_six():
    answers, seeds = Counter(), range(20_000)
    for seed in seeds:
        capture = begin_capture(DEFAULT_POLICY, Purpose.CHECK, seed, 0, flash=False)
        first, *rest = (task == "left" for task in capture.tasks if task in ("left", "right"))
        mirrored = [not left for left in (first, *(task == "left" for task in capture.mirror_turns), *rest)]
        answers.update([(first, *rest), tuple(mirrored)])
    recordings = [answer for answer in answers if len(answer) >= 5]
    passes = [sum(answers[recording[:length]] for length in range(len(recording) + 1)) for recording in recordings]
    assert max(passes) < len(seeds) / 6


def test_a_mirroring_camera_is_asked_for_more_turns(engine, people, enrolment):
    plain, mirrored = (
        perform(engine, follower(people[0], 2, degrees), enrolment, np.random.default_rng(0)) for degrees in (45, -45)
    )
    assert len(mirrored.gallery.views) == len(plain.gallery.views) + 2


def test_a_student_enrols_and_passes_beside_a_poster(engine, people, dice):
    camera = partial(with_poster, portrait=pose(people[1], 2, 0, 0))
    gallery = perform(engine, follower(people[0], 1), None, dice, camera).gallery
    assert perform(engine, follower(people[0], 2), gallery, dice, camera).verdict == "passed"


@pytest.mark.parametrize("degrees", [45, -45], ids=["plain", "mirroring"])
def test_a_second_look_takes_under_ten_seconds_and_has_no_flash(engine, people, enrolment, dice, degrees):
    check = perform(engine, follower(people[0], 2, degrees), enrolment, dice).gallery
    screens = []

    def after_half_a_second(capture):
        screens.append(capture.screen)
        before = replace(capture, done=capture.done - 1) if capture.done and not capture.waited else capture
        return follower(people[0], 2, degrees)(before)

    assert perform(engine, after_half_a_second, enrolment, dice, check=check).verdict == "passed"
    assert len(screens) * SECONDS_A_FRAME < 10
    assert set(screens) == {"normal"}


def test_a_second_look_refuses_a_still_and_a_stranger_and_follows_an_accommodation(engine, people, enrolment, dice):
    check = perform(engine, follower(people[0], 2), enrolment, dice).gallery
    assert perform(engine, photo(people[0]), enrolment, dice, check=check).refusal == "timed_out"
    assert perform(engine, follower(people[1], 2), enrolment, dice, check=check).refusal == "not_recognised"
    assert perform(engine, photo(people[0]), enrolment, dice, check=check, turns=False).verdict == "passed"


def test_a_slow_server_does_not_use_up_the_students_time(engine, people, enrolment, dice):
    capture = begin_capture(DEFAULT_POLICY, Purpose.CHECK, 0, 0)
    for minute in range(1, 40):
        jpeg = encode_jpeg(place(follower(people[0], 2)(capture), dice), 640, 80)
        capture = capture_frame(engine, DEFAULT_POLICY, enrolment, capture, jpeg, 60 * minute).capture
    assert (capture.verdict, capture.progress) == ("passed", 1)
