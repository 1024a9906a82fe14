"""The demo's sample attempts: public-domain portraits, moved and noised like a webcam's, through the real pipeline."""

import math
import time
from collections.abc import Sequence

from django.db import transaction

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Accommodation, Allowance, Attempt, Exam, Sitting, Watch
from proctoring.attempts.references import ENROLMENTS
from proctoring.attempts.timeline import moment_of
from proctoring.enrolment.engine import current_engine
from proctoring.live.frames import Frame, judge_batch
from proctoring.live.recent_frames import RecentFrames
from proctoring.people.models import Course, Role
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.capture import Purpose, Verdict, begin_capture, capture_frame
from proctoring.recognition.vision.images import as_live_frame, encode_jpeg
from proctoring.workflows import lms_events
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.roster import note_person, note_role
from proctoring.workflows.stages import Captured, begin_try, finish_try, locate
from sameface.demo.models import PracticeQuiz
from sameface.demo.portraits import Camera, portraits
from sameface.demo.samples import planning, review, rooms, teaching


@transaction.atomic
def stage_samples(course: Course) -> None:
    rooms.switch_on(course)  # first, because it changes the notice that the staged students agree to
    quiz = PracticeQuiz.objects.create(title="Sample quiz", proctored=True)
    PracticeQuiz.objects.create(title="Weekly quiz")
    exam = lms_events.switch_exam(course, quiz.link["id"], quiz.title, enabled=True)
    first, second = portraits()
    attempts = {
        "A": stage_attempt(exam, "A", first, [first] * 60),
        "B": stage_attempt(exam, "B", second, [second] * 25 + [first] * 20 + [second] * 15),
    }
    for samples in (review, teaching, rooms, planning):
        samples.add_samples(course, attempts)


def stage_attempt(exam: Exam, label: str, student: Camera, seconds: Sequence[Camera]) -> Attempt:
    person = note_person(exam.course.platform, f"staged-{label}", f"Staged student {label}")
    note_role(exam.course, person, Role.STUDENT)
    # A portrait cannot turn its head or catch the screen's light.
    for allowance in (Allowance.NO_TURNS, Allowance.NO_FLASH):
        Accommodation.objects.create(person=person, allowance=allowance)
    answer_notice(person, notice_in_force(exam.course.platform), given=True)
    attempt = lms_events.attempt_to_sit(exam, person, 1)
    arrival = Arrival(person.pk, "staged", attempt.pk)
    for purpose in (Purpose.ENROL, Purpose.CHECK):
        _capture(arrival, purpose, student)

    start = int(time.time()) - len(seconds) - 1
    sitting, recent_frames = attempt.sittings.get(), RecentFrames()
    Attempt.objects.filter(pk=attempt.pk).update(staged=True, created_at=moment_of(start))
    Sitting.objects.filter(pk=sitting.pk).update(opened_at=moment_of(start))
    Watch.objects.filter(pk=sitting.pk).update(start=start)
    attempt.checks.update(at=moment_of(start))
    person.consents.update(at=moment_of(start))
    person.enrolments.update(created_at=moment_of(start))
    lms_events.confirm(attempt, started_at=moment_of(start))
    for second, camera in enumerate(seconds, start):
        frame = Frame(sitting.pk, str(attempt.pk), second, as_live_frame(camera()))
        recent_frames.add(frame)
        [verdict] = judge_batch([frame], math.inf)
        for kept in recent_frames.frames_to_keep(frame, verdict):
            kept.frame.keep(kept.moment, verdict.orientation, kept.incident_id)
    return lms_events.confirm(attempt, ended_at=moment_of(start + len(seconds)))


def _capture(arrival: Arrival, purpose: Purpose, camera: Camera) -> None:
    place, at = locate(arrival), 0.0
    check, enrolment = begin_try(place), ENROLMENTS.load([place.enrolment_id]).get(place.enrolment_id)
    capture = begin_capture(DEFAULT_POLICY, purpose, 0, at, turns=False, flash=False)
    while True:
        jpeg, at = encode_jpeg(camera(), 640, 80), at + 0.25
        step = capture_frame(current_engine(), DEFAULT_POLICY, enrolment, capture, jpeg, at)
        if step.verdict is not Verdict.PENDING:
            return finish_try(arrival, check, Captured(step.gallery, step.refusal or "", jpeg))
        capture = step.capture
