"""One course with one flagged attempt, and a client for everybody who might ask for it."""

import copy
import hashlib

import numpy as np
from django.conf import settings
from django.test import Client
from django.urls import reverse

from proctoring.attempts.models import Evidence
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Grant, Role
from proctoring.recognition.judging.gallery import Gallery, View
from proctoring.recognition.vision.images import encode_jpeg
from proctoring.vault import files
from proctoring.workflows.consent import answer_notice, notice_in_force
from tests.kit.administrator import administrator_client
from tests.kit.rows import START, a_course, a_person, an_attempt, an_exam, signed_in

JPEG = encode_jpeg(np.full((240, 320, 3), 160, np.uint8), 320, 60)
STUDENT_NAME, STUDENT_NUMBER, EXAM_TITLE = "Private <b>Student</b>", "00731942", "Private <b>exam</b>"
SECRETS = ("Private &lt;b&gt;", "Private <b>", STUDENT_NUMBER)
"""No outsider's response may hold any of these."""


class World:
    """Has `platform`, `course`, `exam`, `student`, `enrolment`, `attempt`, `check`, `incident` and `evidence`."""

    def __init__(self):
        self.course = a_course()
        self.platform, self.exam = self.course.platform, an_exam(self.course, title=EXAM_TITLE)
        self.student = a_person(self.course, name=STUDENT_NAME, student_number=STUDENT_NUMBER)
        consent = answer_notice(self.student, notice_in_force(self.platform), given=True)
        gallery = Gallery(settings.SAMEFACE_ENGINE, (View(bytes([1] * 128), 0, 0, b""),))
        self.enrolment = Enrolment.objects.create(
            person=self.student, engine=gallery.engine, gallery=gallery.to_bytes(), portrait=files.save(JPEG)
        )
        self.attempt = an_attempt(
            self.exam,
            person=self.student,
            incidents=[("different_person", 40, 20)],
            enrolment=self.enrolment,
            consent=consent,
        )
        self.check = self.attempt.checks.create(passed=True, refusal="", portrait=files.save(JPEG))
        self.incident = self.attempt.incidents.get()
        self.evidence = self.attempt.evidence.create(
            incident=self.incident,
            moment=Evidence.Moment.AT,
            second=START + 42,
            image=files.save(JPEG),
            sha256=hashlib.sha256(JPEG).hexdigest(),
        )
        self.persons, self._clients = {}, {"anonymous": Client(), "administrator": administrator_client()}
        self._cast()

    def client(self, caller):
        """A fresh one each time. Until the next, `person` is who calls: None unless they came from an LMS."""
        self.person, client = self.persons.get(caller), Client(raise_request_exception=False)
        client.handler = self._clients["anonymous"].handler  # a new one would load all the middleware again
        client.cookies = copy.deepcopy(self._clients[caller].cookies)
        return client

    def call(self, row, caller):
        client = self.client(caller)
        url = reverse(row.route, args=row.args(self))
        if row.call:
            return row.call(self, client, url)
        if row.post is None:
            return client.get(url)
        return client.post(url, row.post(self) if callable(row.post) else row.post)

    def _cast(self):
        home, kinds = self.course, Grant.Kind
        self._add("student", home, Role.STUDENT, person=self.student)
        self._add("somebody logged in as the student", home, Role.STUDENT, person=self.student, acting=True)
        self._add("classmate", home, Role.STUDENT)
        self._add("assistant", home, Role.ASSISTANT)
        self._add("instructor", home, Role.INSTRUCTOR)
        self._add("instructor who may see faces", home, Role.INSTRUCTOR, kinds.FACES, home)
        self._add("invigilator", home, None, kinds.INVIGILATOR, home)
        self._add("officer of the course", home, None, kinds.OFFICER, home)
        self._add("officer of the platform", home, None, kinds.OFFICER)
        next_door, abroad = a_course(self.platform), a_course()
        for where, course, scope in [("course", next_door, next_door), ("platform", abroad, None)]:
            self._add(f"student of another {where}", course, Role.STUDENT)
            self._add(f"instructor of another {where}", course, Role.INSTRUCTOR)
            self._add(f"invigilator of another {where}", course, None, kinds.INVIGILATOR, scope)
            self._add(f"officer of another {where}", course, None, kinds.OFFICER, scope)

    def _add(self, caller, course, role, grant=None, scope=None, person=None, acting=False):
        person = self.persons[caller] = person or a_person(course, role)
        if grant:
            Grant.objects.create(person=person, kind=grant, course=scope)
        self._clients[caller] = signed_in(person, course, role, acting)
