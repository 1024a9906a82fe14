"""Rows for tests that need no camera."""

import itertools
import time

from django.conf import settings
from django.test import Client

from proctoring.attempts.models import Attempt, Basis, Chunk, Exam, Incident, Sitting
from proctoring.attempts.timeline import moment_of
from proctoring.people.models import Course, Grant, Person, Platform, Role
from proctoring.people.visitors import sign_in
from proctoring.workflows.results import refresh_result
from proctoring.workflows.roster import note_role

START = int(time.time()) - 6 * 3600
_numbers = itertools.count(1)


def a_course(platform=None, **fields):
    platform = platform or Platform.objects.create(name="Test LMS", origins=["https://lms.example.org"])
    return Course.objects.create(
        platform=platform, lms_id=f"course-{next(_numbers)}", **{"title": "A course", **fields}
    )


def an_exam(course=None, **fields):
    return Exam.objects.create(
        course=course or a_course(), lms_id=f"quiz-{next(_numbers)}", **{"title": "A quiz", **fields}
    )


def a_person(course, role=Role.STUDENT, grant=None, **fields):
    number = next(_numbers)
    person = Person.objects.create(
        platform=course.platform, subject=f"user-{number}", **{"name": f"User {number}", **fields}
    )
    if role:
        note_role(course, person, role)
    if grant:
        Grant.objects.create(person=person, kind=grant)
    return person


def an_attempt(
    exam=None,
    marks="m" * 100,
    *,
    person=None,
    basis=Basis.CHECKED,
    incidents=(),
    enrolment=None,
    consent=None,
    **fields,
):
    """Ended, with one sitting whose seconds are `marks`. An incident is (kind, first second, seconds)."""
    exam, end = exam or an_exam(), moment_of(START + len(marks))
    fields = {"number": 1, "started_at": moment_of(START), "ended_at": end, **fields}
    attempt = Attempt.objects.create(exam=exam, person=person or a_person(exam.course), **fields)
    if basis:
        watched = basis in {Basis.CHECKED, Basis.CHECKS_FAILED, Basis.SERVICE_FAILED} and not attempt.start_only
        times = {"opened_at": moment_of(START), "closed_at": end, "closure": Sitting.Closure.ENDED}
        sitting = attempt.sittings.create(
            basis=basis, watched=watched, device="test", enrolment=enrolment, consent=consent, **times
        )
        Chunk.objects.create(sitting=sitting, start=START, marks=marks)
    for kind, first, seconds in incidents:
        start = START + first
        Incident.objects.create(attempt=attempt, kind=kind, start=start, raised=start + 2, end=start + seconds)
    return refresh_result(attempt.pk)


def signed_in(person, course=None, role=None, acting=False):
    """A client whose session is as a launch would leave it."""
    client = Client()
    session = client.session
    sign_in(session, person, course, role, acting)
    session.save()
    client.cookies[settings.SESSION_COOKIE_NAME] = session.session_key
    return client
