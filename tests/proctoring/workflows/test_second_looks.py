import math

import pytest
from django.utils import timezone

from proctoring.attempts.models import Allowance, Cause, Evidence, Result, SecondLook, Watch
from proctoring.attempts.references import references_of
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import Mark
from proctoring.enrolment.engine import current_engine
from proctoring.live import frames
from proctoring.live.late_frames import judge_late
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.capture import Purpose, Verdict, begin_capture, capture_frame
from proctoring.recognition.vision.images import as_live_frame, read_photo
from proctoring.vault import files
from proctoring.workflows import lms_events, second_looks
from tests.kit.posing import Poser
from tests.kit.sitter import STAND_IN, STUDENT, folder_of


def changes_camera(sitter):
    sitter.gets_in().sits(10)
    for name in ("Built in", "Built in", "Virtual"):
        assert second_looks.second_look_due(sitter.sitting) is None
        second_looks.note_camera(sitter.sitting, name)
    return sitter.sits(2)


@pytest.fixture
def asked(sitter):
    return changes_camera(sitter)


def takes_it(sitter, face, spoil=lambda jpeg: jpeg):
    look, camera, at = second_looks.begin_second_look(sitter.sitting), Poser(folder_of(face), 1), 0
    [known] = references_of(Watch.objects.all()).values()
    capture = begin_capture(DEFAULT_POLICY, Purpose.SECOND_LOOK, 0, at)
    while capture.verdict is Verdict.PENDING:
        jpeg, at = spoil(camera(capture.prompt.value)), at + 0.3
        capture = capture_frame(
            current_engine(), DEFAULT_POLICY, known.enrolment, capture, jpeg, at, known.check
        ).capture
    second_looks.finish_second_look(look, capture, jpeg)
    return at


def said(sitter):
    return " ".join(text for _, text in sitter.dossier.comings_and_goings)


def test_a_pass_takes_under_ten_seconds_and_ends_the_doubt(asked):
    assert takes_it(asked, STUDENT) < 10
    assert asked.sits(5).submits().result == Result.CLEAR
    for words in ("named its camera “Virtual”", "changed to another camera.", "The second look was passed."):
        assert words in said(asked)


def test_a_failure_is_an_incident_with_its_picture(asked):
    takes_it(asked, STAND_IN)
    assert asked.sits(5).submits().result == Result.FLAGGED
    assert [picture.caption for picture in asked.dossier.episodes[0].pictures] == ["Second look"]


def test_a_failure_counts_even_if_the_quiz_is_submitted_in_the_same_second(asked):
    takes_it(asked, STAND_IN)
    assert asked.submits().result == Result.FLAGGED


def test_a_failure_that_an_accommodation_allows_does_not_end_clear(sitter):
    sitter.person.accommodations.create(allowance=Allowance.COVERED_FACE)
    takes_it(changes_camera(sitter), STAND_IN)
    assert (sitter.sits(5).submits().result, sitter.attempt.cause) == (Result.INCOMPLETE, Cause.DOUBT_OPEN)


def test_a_failure_after_submitting_and_before_the_lms_says_so_does_not_end_clear(asked):
    submitted = timezone.now()
    takes_it(asked.sits(15), STAND_IN)
    attempt = lms_events.confirm(asked.attempt, ended_at=submitted)
    assert (attempt.result, attempt.cause) == (Result.INCOMPLETE, Cause.DOUBT_OPEN)


@pytest.mark.parametrize(("tries_again", "result"), [(True, Result.CLEAR), (False, Result.INCOMPLETE)])
def test_a_picture_too_poor_to_tell_accuses_nobody_and_leads_to_another_try(asked, tries_again, result):
    asked.sits(RULES.second_look_seconds - 10)
    takes_it(asked, STUDENT, spoil=lambda jpeg: as_live_frame(read_photo(jpeg) // 40))
    assert "settled nothing" in said(asked.sits(20))
    if tries_again:
        takes_it(asked, STUDENT)
    assert asked.sits(5).submits().result == result


@pytest.mark.parametrize(("slips", "result"), [(2, Result.CLEAR), (3, Result.FLAGGED)])
def test_a_turn_that_is_missed_fails_only_on_the_last_try(asked, slips, result):
    facing = Poser(folder_of(STUDENT), 1)
    for _ in range(slips):
        takes_it(asked, STUDENT, spoil=lambda jpeg: facing("centre"))
    if second_looks.second_look_due(asked.sitting):
        takes_it(asked, STUDENT)
    assert asked.sits(5).submits().result == result


@pytest.mark.parametrize(("shown", "words"), [(True, "and not taken"), (False, "may not have had in view")])
def test_a_doubt_left_open_is_neither_clear_nor_flagged_and_cannot_be_settled_later(asked, shown, words):
    if shown:
        second_looks.note_shown(asked.sitting)
    asked.sits(RULES.second_look_seconds)
    assert second_looks.begin_second_look(asked.sitting) is None
    assert (asked.submits().result, asked.attempt.cause) == (Result.INCOMPLETE, Cause.DOUBT_OPEN)
    assert words in said(asked)


def test_walking_away_uses_a_try_and_our_failure_does_not(asked):
    second_looks.forgive_try(second_looks.begin_second_look(asked.sitting))
    assert all(second_looks.begin_second_look(asked.sitting) for _ in range(RULES.second_look_tries))
    assert second_looks.begin_second_look(asked.sitting) is None


def test_a_fourth_doubt_in_an_hour_is_not_put_to_the_student_and_stays_open(asked):
    for name in "ABC":
        takes_it(asked, STUDENT)
        second_looks.note_camera(asked.sits(2).sitting, name)
    assert [look.asked is not None for look in SecondLook.objects.all()] == [True, True, True, False]
    assert asked.sits(2).submits().cause == Cause.DOUBT_OPEN


def test_a_worker_that_read_the_state_before_a_pass_does_not_bring_the_doubt_back(asked, monkeypatch):
    save = frames._save
    monkeypatch.setattr(frames, "_save", lambda judged: (takes_it(asked, STUDENT), save(judged))[1])
    asked.sits(1)
    assert State.from_bytes(Watch.objects.get().state).doubt is None


def test_no_second_look_is_asked_for_where_no_face_may_be_compared(sitter):
    platform = sitter.person.platform
    platform.presence_only = True
    platform.save()
    sitter.opens().answers().goes_on().sits(2)
    for name in ("Built in", "Virtual"):
        second_looks.note_camera(sitter.sitting, name)
    assert not SecondLook.objects.exists()


def judged(sitter, images):
    sitting = sitter.sitting
    for image in images:
        frame = frames.Frame(sitting.pk, str(sitter.id), sitter.clock.second, as_live_frame(image))
        [verdict] = frames.judge_batch([frame], math.inf)
        sitter.waits(1)
    return verdict


def test_a_black_picture_counts_as_none_and_the_student_is_told(sitter):
    black = read_photo(next(Poser(folder_of(STUDENT), 0))) * 0
    assert judged(sitter.gets_in().sits(5), [black] * 40).advice == "no_picture"
    assert (sitter.submits().result, sitter.dossier.timeline.totals()[Mark.GAP]) == (Result.INCOMPLETE, 40)


def test_a_shutter_that_is_closed_for_an_allowed_break_is_that_break(sitter):
    sitter.person.accommodations.create(allowance="breaks")
    black = read_photo(next(Poser(folder_of(STUDENT), 0))) * 0
    assert judged(sitter.gets_in().sits(20), [black] * 70).advice == "no_picture"
    assert sitter.sits(20).submits().result == Result.CLEAR
    assert list(sitter.attempt.incidents.values_list("kind", "standing")) == [("absent", "allowed")]


def test_a_shutter_that_is_closed_for_an_allowed_break_while_offline_is_that_break_too(sitter):
    sitter.person.accommodations.create(allowance="breaks")
    black, start = (
        as_live_frame(read_photo(next(Poser(folder_of(STUDENT), 0))) * 0),
        sitter.gets_in().sits(20).clock.second,
    )
    sitter.waits(70)
    judge_late(sitter.sitting.pk, None, [(second, black) for second in range(start, start + 70)])
    assert list(sitter.attempt.incidents.values_list("kind", "standing")) == [("absent", "allowed")]


def test_evidence_from_a_camera_on_its_side_is_kept_upright(sitter):
    sitter.gets_in()
    for face in (STUDENT, STAND_IN):
        camera = Poser(folder_of(face), 0)
        judged(sitter, [read_photo(next(camera)).transpose(1, 0, 2)[::-1].copy() for _ in range(10)])
    assert read_photo(files.read(Evidence.objects.get(moment="at").image)).shape[:2] == (240, 320)
