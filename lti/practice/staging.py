"""The demo's sample attempts: public-domain portraits, moved and noised like a webcam's, through the real pipeline."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from django.db import transaction
from skimage import data

from lti.practice.models import Quiz
from lti.practice.samples import desk, review, rooms
from proctoring.attempts import news
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.frames import Frame, judge_batch
from proctoring.attempts.models import Accommodation, Allowance, Attempt, Exam, Sitting, Watch
from proctoring.attempts.reel import Reel
from proctoring.attempts.references import ENROLMENTS
from proctoring.attempts.stages import begin_try, finish_try, locate
from proctoring.attempts.timeline import moment_of
from proctoring.enrolment.consent import answer_notice, notice_in_force
from proctoring.enrolment.engine import current_engine
from proctoring.people.models import Course, Role
from proctoring.people.roster import note_person, note_role
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.capture import Purpose, Verdict, begin_capture, capture_frame
from proctoring.recognition.vision.images import as_live_frame, encode_jpeg, read_photo

Camera = Callable[[], np.ndarray]


def portraits() -> tuple[Camera, Camera]:
    """Eileen Collins (NASA), from scikit-image, and Grace Hopper (US Navy), from Matplotlib."""
    hopper = read_photo(Path(matplotlib.get_data_path(), "sample_data/grace_hopper.jpg").read_bytes())
    return _filmed(data.astronaut()[..., ::-1], (225, 125), 2.1), _filmed(hopper, (262, 215), 1.0)


@transaction.atomic
def stage_samples(course: Course) -> None:
    rooms.switch_on(course)  # first, because it changes the notice that the staged students agree to
    quiz = Quiz.objects.create(title="Sample quiz", proctored=True)
    Quiz.objects.create(title="Weekly quiz")
    exam = news.switch_exam(course, quiz.link["id"], quiz.title, enabled=True)
    first, second = portraits()
    attempts = {
        "A": stage_attempt(exam, "A", first, [first] * 60),
        "B": stage_attempt(exam, "B", second, [second] * 25 + [first] * 20 + [second] * 15),
    }
    for samples in (review, desk, rooms):
        samples.add_samples(course, attempts)


def stage_attempt(exam: Exam, label: str, student: Camera, seconds: Sequence[Camera]) -> Attempt:
    person = note_person(exam.course.platform, f"staged-{label}", f"Staged student {label}")
    note_role(exam.course, person, Role.STUDENT)
    # A portrait cannot turn its head or catch the screen's light.
    for allowance in (Allowance.NO_TURNS, Allowance.NO_FLASH):
        Accommodation.objects.create(person=person, allowance=allowance)
    answer_notice(person, notice_in_force(exam.course.platform), given=True)
    attempt = news.attempt_to_sit(exam, person, 1)
    arrival = Arrival(person.pk, "staged", attempt.pk)
    for purpose in (Purpose.ENROL, Purpose.CHECK):
        _capture(arrival, purpose, student)

    start = int(time.time()) - len(seconds) - 1
    sitting, reel = attempt.sittings.get(), Reel()
    Attempt.objects.filter(pk=attempt.pk).update(staged=True, created_at=moment_of(start))
    Sitting.objects.filter(pk=sitting.pk).update(opened_at=moment_of(start))
    Watch.objects.filter(pk=sitting.pk).update(start=start)
    attempt.checks.update(at=moment_of(start))
    person.consents.update(at=moment_of(start))
    person.enrolments.update(created_at=moment_of(start))
    news.confirm(attempt, started_at=moment_of(start))
    for second, camera in enumerate(seconds, start):
        frame = Frame(sitting.pk, str(attempt.pk), second, as_live_frame(camera()))
        reel.add(frame)
        [verdict] = judge_batch([frame], math.inf)
        for keeper in reel.keepers(frame, verdict):
            keeper.store()
    return news.confirm(attempt, ended_at=moment_of(start + len(seconds)))


def _capture(arrival: Arrival, purpose: Purpose, camera: Camera) -> None:
    place, at = locate(arrival), 0.0
    check, enrolment = begin_try(place), ENROLMENTS.load([place.enrolment_id]).get(place.enrolment_id)
    capture = begin_capture(DEFAULT_POLICY, purpose, 0, at, turns=False, flash=False)
    while True:
        jpeg, at = encode_jpeg(camera(), 640, 80), at + 0.25
        step = capture_frame(current_engine(), DEFAULT_POLICY, enrolment, capture, jpeg, at)
        if step.verdict is not Verdict.PENDING:
            return finish_try(arrival, check, step.gallery, step.refusal or "", jpeg)
        capture = step.capture


def _filmed(portrait: np.ndarray, face: tuple[int, int], zoom: float) -> Camera:
    random = np.random.default_rng(0)

    def camera() -> np.ndarray:
        move = cv2.getRotationMatrix2D(face, random.uniform(-2, 2), zoom * random.uniform(0.98, 1.02))
        move[:, 2] += np.array([320, 230]) - face + random.uniform(-6, 6, 2)
        frame = cv2.warpAffine(portrait, move, (640, 480), borderMode=cv2.BORDER_REPLICATE)
        return np.clip(frame + random.normal(0, 2, (480, 640, 1)), 0, 255).astype(np.uint8)

    return camera
