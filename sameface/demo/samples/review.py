"""Staged cases at each stage of a review. Their timelines are written out here, and they hold no picture."""

import time
from collections.abc import Mapping

from proctoring.attempts.models import Allowance, Attempt, Basis, Chunk, Exam, Sitting
from proctoring.attempts.timeline import Mark, moment_of, read_marks
from proctoring.people.models import Course, Person
from proctoring.people.visitors import Visitor
from proctoring.recognition.judging.verdicts import IncidentKind
from proctoring.review import cases
from proctoring.review.models import Decision, Reply
from proctoring.workflows import decisions, lms_events
from proctoring.workflows.results import refresh_result
from proctoring.workflows.roster import note_person
from sameface.demo.identity import User

MINUTE = "m" * 52 + "u" * 3 + "m" * 5
"""Somebody who looks down now and then."""


def add_samples(course: Course, attempts: Mapping[str, Attempt]) -> None:
    exam = lms_events.note_exam(course, "staged-earlier-quiz", "Last week's quiz")
    officer = Visitor(_person(course, User("officer")))

    def decide(attempt: Attempt, kind: Decision.Kind, reason: str) -> None:
        decisions.decide(officer, attempt.pk, kind, reason, cases.version_of(Attempt.objects.get(pk=attempt.pk)))

    def staged(label: str) -> Person:
        return note_person(course.platform, f"staged-review-{label}", f"Staged student {label}")

    # The student whom the practice LMS offers first, so that a visitor has a question to answer.
    dropped = _sat(exam, _person(course, User("student-1")), MINUTE * 18 + " " * 240 + MINUTE * 20)
    decide(dropped, Decision.Kind.ASKED, "No pictures arrived for four minutes. Do you know what happened?")

    away = _sat(exam, staged("R1"), MINUTE * 12 + "n" * 150 + MINUTE * 14 + "e" * 45 + MINUTE * 9, IncidentKind.ABSENT)
    decide(away, Decision.Kind.ASKED, "You were out of view for a few minutes. Could you tell us why?")
    cases.reply(away.pk, Reply.Kind.EXPLANATION, "The doorbell rang, and I took in a parcel.", away.incidents.get())

    swapped = _sat(exam, staged("R2"), MINUTE * 5 + "x" * 1500 + MINUTE * 4, IncidentKind.DIFFERENT_PERSON)
    decide(swapped, Decision.Kind.REFERRED, "Somebody else appears to have sat most of this attempt.")
    decide(swapped, Decision.Kind.UPHELD, "The panel heard the student, who agreed that a friend had sat in.")

    dark = _sat(exam, staged("R3"), MINUTE * 25 + "u" * 400 + MINUTE * 6, IncidentKind.UNVERIFIED)
    decide(dark, Decision.Kind.CLEARED, "The room grew dark. It is the same person before and after.")

    joined = _sat(exam, staged("R6"), MINUTE * 8 + "x" * 240 + MINUTE * 21, IncidentKind.DIFFERENT_PERSON)
    decide(joined, Decision.Kind.REFERRED, "Another person seems to be at the desk for four minutes.")

    _sat(exam, staged("R4"), MINUTE * 15 + "n" * 300 + MINUTE * 20, IncidentKind.ABSENT, Allowance.BREAKS)
    _sat(exam, staged("R5"), MINUTE * 10 + "e" * 1200 + MINUTE * 8)


def _person(course: Course, user: User) -> Person:
    return note_person(course.platform, user.subject, user.name)


def _sat(exam: Exam, person: Person, marks: str, incident: IncidentKind | None = None, *allowed: Allowance) -> Attempt:
    """The incident is the first stretch of ten seconds or more that did not match."""
    start = int(time.time()) - 7 * 86400
    began, ended = moment_of(start), moment_of(start + len(marks))
    attempt = exam.attempts.create(
        person=person, number=1, staged=True, created_at=began, started_at=began, ended_at=ended, allowances=allowed
    )
    times = {"opened_at": began, "closed_at": ended, "waited_seconds": 25 * exam.attempts.count()}
    sitting = attempt.sittings.create(basis=Basis.CHECKED, watched=True, closure=Sitting.Closure.ENDED, **times)
    Chunk.objects.create(sitting=sitting, start=start, marks=marks)
    if incident:
        run = next(run for run in read_marks(start, marks) if run.mark is not Mark.MATCH and run.seconds >= 10)
        attempt.incidents.create(kind=incident, start=run.start, raised=run.start + 10, end=run.end)
    return refresh_result(attempt.pk)
