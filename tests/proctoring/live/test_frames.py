"""The workers' side, with the real engine."""

import math
import time

import pytest

from proctoring.attempts import references
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Basis, Cause, Chunk, Evidence, Heard, Result, Sitting, Watch
from proctoring.attempts.record import timeline_of
from proctoring.attempts.timeline import Mark, moment_of
from proctoring.live import frames
from proctoring.live.frames import Frame, judge_batch
from proctoring.live.late_frames import judge_late
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import enrol_from_images
from proctoring.recognition.vision.images import as_live_frame, read_photo
from proctoring.vault import files
from proctoring.workflows import lms_events
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.sittings import is_leasable, open_sitting
from tests import needs
from tests.kit.posing import Poser, take_of
from tests.kit.rows import START, a_person, an_exam

pytestmark = pytest.mark.django_db


@pytest.fixture
def seat(engine, settings, monkeypatch):
    monkeypatch.setattr(frames._chance, "random", lambda: 0.5)  # so that the same looks are recognised in each run
    settings.SAMEFACE_MODELS = needs.model_folder()
    references.ENROLMENTS.forget()  # a rolled-back test gives its ids out again
    people = needs.shared_faces() / "pointing04"
    images = [read_photo(path.read_bytes()) for path in take_of(people / "01").enrolment]
    gallery = enrol_from_images(engine, DEFAULT_POLICY, images)

    class Seat:
        def __init__(self):
            exam, self.camera, self.stand_in = an_exam(), Poser(people / "01", 0), Poser(people / "05", 0)
            person = a_person(exam.course)
            answer_notice(person, notice_in_force(person.platform), given=True)
            enrol(person, gallery, b"portrait")
            attempt = lms_events.reported_attempt(exam, person, 1, "7")
            self.sitting = open_sitting(attempt, Arrival(person.pk, "laptop"), Basis.CHECKED, watched=True)
            Sitting.objects.filter(pk=self.sitting.pk).update(opened_at=moment_of(START))
            Watch.objects.filter(pk=self.sitting.pk).update(start=START)
            self.attempt = attempt
            type(attempt).objects.filter(pk=attempt.pk).update(started_at=moment_of(START))

        def frame(self, second, jpeg=None):
            return Frame(self.sitting.pk, str(self.attempt.pk), START + second, jpeg or next(self.camera))

        def end(self, second):
            self.attempt = lms_events.confirm(self.attempt, ended_at=moment_of(START + second))
            return timeline_of(self.attempt).totals()

    return Seat


def test_a_batch_takes_the_same_few_queries_whatever_its_size(seat, django_assert_max_num_queries):
    seats = [seat() for _ in range(6)]
    judge_batch([each.frame(0) for each in seats], math.inf)
    with django_assert_max_num_queries(5):  # three, and the transaction's two
        assert len(judge_batch([each.frame(1) for each in seats], math.inf)) == 6


def test_a_frame_that_does_not_decode_harms_no_other(seat):
    bad, good = seat(), seat()
    verdicts = judge_batch([bad.frame(0, b"\xff\xd8 nonsense \xff\xd9"), good.frame(0)], math.inf)
    assert [verdict.unreadable for verdict in verdicts] == [True, False]
    assert (bad.end(1), good.end(1)) == ({Mark.GAP: 1}, {Mark.MATCH: 1})


def test_a_repeated_or_overdue_frame_changes_nothing(seat):
    student = seat()
    judge_batch([student.frame(0)], math.inf)
    assert judge_batch([student.frame(0, next(student.stand_in))], math.inf)[0].judged_to
    assert judge_batch([student.frame(1)], deadline=0) == []
    assert student.end(2) == {Mark.MATCH: 1, Mark.GAP: 1}
    assert judge_batch([student.frame(2)], math.inf)[0].closed


def test_a_long_sitting_is_stored_in_chunks_and_reads_back_whole(seat):
    student = seat()
    for second in range(0, 700, 10):
        judge_batch([student.frame(second)], math.inf)
    assert Chunk.objects.count() == 2
    assert student.end(700) == {Mark.MATCH: 70, Mark.GAP: 630}


def test_a_swap_is_one_incident_with_its_frame_sealed(seat, settings):
    student = seat()
    for second in range(25):
        judge_batch([student.frame(second, next(student.stand_in) if second >= 5 else None)], math.inf)
    student.end(25)
    assert (student.attempt.result, student.attempt.incidents.get().kind) == (Result.FLAGGED, "different_person")
    assert sorted(Evidence.objects.values_list("moment", flat=True)) == [Evidence.Moment.AT, Evidence.Moment.DOUBT]
    name = student.attempt.incidents.get().evidence.get().image
    assert files.read(name).startswith(b"\xff\xd8")
    assert b"JFIF" not in (settings.STORAGES["default"]["OPTIONS"]["location"] / name).read_bytes()


def test_late_frames_never_count_towards_clear_or_a_lease(seat):
    student = seat()
    judge_late(student.sitting.pk, None, [(START + second, next(student.camera)) for second in range(30)])
    assert not is_leasable(student.attempt, "")
    assert student.end(30) == {Mark.LATE: 30}
    assert [evidence.moment for evidence in Evidence.objects.all()] == [Evidence.Moment.LATE] * 2


@pytest.mark.parametrize("back_at", [12, 40])
def test_a_swap_while_offline_is_found_late_and_is_not_doubled_if_it_lasts(seat, back_at):
    student = seat()
    judge_late(student.sitting.pk, None, [(START + second, next(student.stand_in)) for second in range(12)])
    assert student.attempt.incidents.get(kind="different_person").late
    Heard.objects.create(sitting=student.sitting, start=START + back_at, end=START + back_at + 12)
    for second in range(back_at, back_at + 12):
        judge_batch([student.frame(second, next(student.stand_in))], math.inf)
    incident = student.attempt.incidents.get(kind="different_person")
    assert (incident.late, incident.evidence.count()) == (False, 1)


def heard_throughout(student, seconds, camera):
    for second in seconds:
        [verdict] = judge_batch([student.frame(second, next(camera))._replace(heard_since=START)], math.inf)
        Heard.objects.update_or_create(sitting=student.sitting, start=START, defaults={"end": START + second + 1})
    return verdict


def test_a_steady_face_keeps_its_match_over_the_seconds_that_we_skip(seat):
    student = seat()
    heard_throughout(student, range(0, 41, 4), student.camera)
    assert student.end(41) == {Mark.MATCH: 41}


def test_seconds_that_the_student_skips_or_blacks_out_are_never_matched(seat):
    silent, shuttered = seat(), seat()
    for second in range(0, 13, 3):
        judge_batch([silent.frame(second)._replace(heard_since=START + second)], math.inf)
    black = as_live_frame(shuttered.camera.picture("centre", 320) * 0)
    heard_throughout(shuttered, range(13), (black if n % 3 else next(shuttered.camera) for n in range(13)))
    assert silent.end(13) == shuttered.end(13) == {Mark.MATCH: 5, Mark.GAP: 8}


def test_a_stranger_under_overload_is_looked_at_every_second_and_nothing_round_them_is_matched(seat):
    student = seat()
    heard_throughout(student, range(0, 17, 4), student.camera)
    assert heard_throughout(student, range(20, 29, 4), student.stand_in).undecided
    assert not heard_throughout(student, range(29, 33), student.stand_in).undecided
    assert student.end(33)[Mark.MATCH] == 17
    assert student.attempt.result == Result.FLAGGED


def test_frames_that_a_worker_has_judged_earn_a_lease_while_their_web_process_cannot_record_them(seat):
    student = seat()
    assert not is_leasable(student.attempt, "")
    Watch.objects.filter(pk=student.sitting.pk).update(start=(now := int(time.time())))
    judge_batch([student.frame(now - START)], math.inf)
    assert is_leasable(student.attempt, "")


@pytest.mark.parametrize("seen", [[41], [50], [45, 55]])
def test_a_swap_that_overload_let_us_barely_see_is_not_clear_and_leaves_its_first_picture(seat, seen):
    student = seat()
    heard_throughout(student, range(41), student.camera)
    heard_throughout(student, seen, student.stand_in)
    heard_throughout(student, range(60, 100), student.camera)
    student.end(100)
    assert (student.attempt.result, student.attempt.cause) == (Result.INCOMPLETE, Cause.MISMATCH_OPEN)
    assert [*student.attempt.evidence.values_list("moment", "second")] == [(Evidence.Moment.DOUBT, START + seen[0])]
