"""A flagged attempt, its student and an officer, as the tests of a review need them."""

import hashlib

import numpy as np
from django.urls import reverse

from proctoring.attempts.models import Attempt
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Role
from proctoring.recognition.vision.images import encode_jpeg
from proctoring.review import cases
from proctoring.vault import files
from tests.kit.rows import START, a_person, an_attempt, an_exam, signed_in

SWAP = {"marks": "m" * 40 + "x" * 20 + "m" * 40, "incidents": [("different_person", 40, 20)]}


def a_jpeg(shade=160):
    return encode_jpeg(np.full((240, 320, 3), shade, np.uint8), 320, 60)


def keep(attempt, incident=None, moment="at", shade=160):
    jpeg = a_jpeg(shade)
    image, digest = files.save(jpeg), hashlib.sha256(jpeg).hexdigest()
    return attempt.evidence.create(incident=incident, moment=moment, second=START + 42, image=image, sha256=digest)


class Office:
    def __init__(self, **student):
        self.exam = an_exam()
        self.course = self.exam.course
        self.person = a_person(self.course, **student)
        enrolment = Enrolment.objects.create(person=self.person, engine="sface", portrait=files.save(a_jpeg(90)))
        self.attempt = an_attempt(self.exam, person=self.person, enrolment=enrolment, engine="sface", **SWAP)
        self.incident = self.attempt.incidents.get()
        self.frame = keep(self.attempt, self.incident)
        self.student, self.officer = signed_in(self.person, self.course, Role.STUDENT), self.another_officer()

    def another_officer(self, **fields):
        person = a_person(self.course, None, "officer", **fields)
        client = signed_in(person)
        client.person = person
        return client

    def staff(self, role=Role.INSTRUCTOR):
        person = a_person(self.course, role)
        client = signed_in(person, self.course, role)
        client.person = person
        return client

    def url(self, route, *more, attempt=None):
        name = f"student:{route.removeprefix('own-')}" if route.startswith(("own-", "reply")) else f"review:{route}"
        return reverse(name, args=[(attempt or self.attempt).pk, *more])

    def version(self, attempt=None):
        return cases.version_of(Attempt.objects.get(pk=(attempt or self.attempt).pk))

    def decide(self, kind, reason="A reason", by=None, attempt=None, version=None):
        form = {"kind": kind, "reason": reason, "version": version or self.version(attempt)}
        return (by or self.officer).post(self.url("decide", attempt=attempt), form)

    def reply(self, kind="explanation", text="It was my sister", by=None, **more):
        return (by or self.student).post(self.url("reply"), {"kind": kind, "text": text, **more})

    def case(self, attempt=None):
        return cases.case_of(Attempt.objects.get(pk=(attempt or self.attempt).pk))

    def listed(self, **query):
        return [row.attempt for row in self.officer.get(reverse("review:queue"), query).context["rows"]]
