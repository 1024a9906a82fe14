"""Rows for the served benchmarks. This runs in the server's settings."""

import time

import numpy as np
from django.db import transaction

from proctoring.enrolment.models import Consent, Enrolment
from proctoring.people.models import Course, Membership, Person, Platform, Role
from proctoring.people.visitors import sign_in
from proctoring.recognition.judging.gallery import Gallery, View, to_stored
from proctoring.rooms.duplicates import search_new_enrolments
from proctoring.rooms.models import Search
from proctoring.rooms.scans import keep_open
from proctoring.vault.sessions import SessionStore
from proctoring.workflows.consent import notice_in_force
from proctoring.workflows.platform_settings import set_switches

VIEWS = 7  # as an enrolment at a camera has


def _course(searching: bool, people: int, students: int) -> tuple[Course, list[Person]]:
    platform = Platform.objects.create(name="Benchmark")
    set_switches(platform, None, room_photos=searching, duplicate_search=searching)
    course, notice = platform.courses.create(lms_id="1"), notice_in_force(platform)
    persons = Person.objects.bulk_create(Person(platform=platform, subject=f"Student {n}") for n in range(people))
    Consent.objects.bulk_create(Consent(person=each, notice=notice, answer=Consent.Answer.GIVEN) for each in persons)
    Membership.objects.bulk_create(Membership(course=course, person=p, role=Role.STUDENT) for p in persons[:students])
    return course, persons


def _session(course: Course, student: Person | None = None) -> str:
    session, person = SessionStore(), student or course.platform.persons.create(subject="Instructor")
    sign_in(session, person, course, Role.STUDENT if student else Role.INSTRUCTOR, acting=False)
    session.save()
    return session.session_key


def add_meetings(students: int, meetings: int) -> dict:
    course, persons = _course(False, students, students)
    ids = [str(course.meetings.create(title="Lecture").pk) for _ in range(meetings)]
    keep_open(course.meetings.all())
    return {"meetings": ids, "instructor": _session(course), "students": [_session(course, each) for each in persons]}


def add_platform(templates_file: str, students: int) -> dict:
    templates = np.load(templates_file)
    with transaction.atomic():
        course, persons = _course(True, len(templates), students)
        galleries = (Gallery("sface", (View(to_stored(each), 0, 0, 90),) * VIEWS).to_bytes() for each in templates)
        enrolments = Enrolment.objects.bulk_create(
            Enrolment(person=person, engine="sface", gallery=gallery)
            for person, gallery in zip(persons, galleries, strict=True)
        )
        Search.objects.bulk_create(Search(enrolment=each) for each in enrolments)
    seconds = {}
    for state in ("cold", "warm"):
        Search.objects.filter(enrolment=enrolments.pop()).delete()
        start = time.process_time()
        search_new_enrolments(course.platform)
        seconds[state] = time.process_time() - start
    return seconds | {"meeting": str(course.meetings.create(title="Lecture").pk), "instructor": _session(course)}
