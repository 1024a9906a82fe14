"""A staged exam in progress, accommodations, official photos, and enrolments that wait for staff."""

import io
from datetime import timedelta
from functools import partial

from django.utils import timezone

from proctoring.attempts.accommodations.scopes import Need, Scope
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Allowance, Attempt, Basis, Exam
from proctoring.enrolment.archives import ArchivedFile, as_path
from proctoring.enrolment.importing import advance, begin_import
from proctoring.people.models import Course, Person, Role
from proctoring.recognition.judging.gallery import Gallery
from proctoring.vault import files
from proctoring.workflows import lms_events
from proctoring.workflows.accommodations import accommodate
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.roster import note_person, note_role
from proctoring.workflows.rulings import ask_to_enrol_again
from proctoring.workflows.sittings import open_sitting


def add_samples(course: Course, attempts: dict[str, Attempt]) -> None:
    _stage_board(course)
    first, second = attempts["A"].enrolment, attempts["B"].enrolment
    if not (first and first.gallery and second):
        return
    # C enrols with A's face, so C's official photo does not confirm it.
    stand_in = _student(course, "C")
    answer_notice(stand_in, notice_in_force(course.platform), given=True)
    enrol(stand_in, Gallery.from_bytes(bytes(first.gallery)), files.read(first.portrait))
    photos = {_student(course, "A"): files.read(first.portrait), stand_in: files.read(second.portrait)}
    members = [
        ArchivedFile(as_path(f"{person.student_number}.jpg"), len(photo), partial(io.BytesIO, photo))
        for person, photo in photos.items()
    ]
    advance(begin_import(course.platform, members, None, None))
    ask_to_enrol_again(_student(course, "B"))


def _stage_board(course: Course) -> None:
    exam = lms_events.note_exam(course, "staged-exam-day", "Staged exam in progress")
    _arrive(exam, "D", minutes_ago=7, stuck=Basis.NO_CAMERA)
    _arrive(exam, "E", minutes_ago=4, stuck=Basis.CHECKS_FAILED)
    _arrive(exam, "F", minutes_ago=1)
    went_on = _arrive(exam, "G", minutes_ago=2)
    accommodate(None, [Need(went_on.person, Scope(course.platform, course), frozenset([Allowance.ON_CAMPUS.value]))])
    open_sitting(went_on, Arrival(went_on.person_id, "staged", went_on.pk), Basis.ARRANGED, watched=False)
    lms_events.confirm(went_on, started_at=timezone.now())


def _arrive(exam: Exam, label: str, minutes_ago: int, stuck: str = "") -> Attempt:
    attempt = lms_events.attempt_to_sit(exam, _student(exam.course, label), 1)
    arrived_at = timezone.now() - timedelta(minutes=minutes_ago)
    Attempt.objects.filter(pk=attempt.pk).update(staged=True)
    # No socket keeps a staged browser present, so it is seen ahead of time.
    seen_at = timezone.now() + timedelta(days=3650)
    attempt.browsers.create(device="staged", waiting_since=arrived_at, seen_at=seen_at, stuck=stuck)
    return attempt


def _student(course: Course, label: str) -> Person:
    person = note_person(course.platform, f"staged-{label}", f"Staged student {label}", "", f"00{ord(label)}001")
    note_role(course, person, Role.STUDENT)
    return person
