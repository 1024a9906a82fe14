"""A student with a row in every table that holds personal data. Pictures are drawn, and templates are random."""

import hashlib
import io
import random
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from unittest import mock

from django.conf import settings
from django.utils import timezone
from PIL import Image, ImageDraw

from lti.canvas.models import Connection, Token
from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.models import Accommodation, Allowance, Evidence
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.models import CardScan, Enrolment, OfficialPhoto, PhotoImport, ProfileLookup
from proctoring.people.models import Grant, Role
from proctoring.people.visitors import Visitor
from proctoring.planning.models import Reminder
from proctoring.planning.readiness import note_practice
from proctoring.recognition.judging.gallery import Gallery, View
from proctoring.review import cases
from proctoring.review.models import ApiToken, Digest, Link
from proctoring.rooms.models import Meeting, RoomPhoto, Search
from proctoring.vault import files
from proctoring.workflows import decisions
from proctoring.workflows.consent import answer_notice, notice_in_force, wording_of
from tests.kit import rows

FLAG = [("different_person", 40, 20)]


@contextmanager
def days_later(days):
    """Moves Django's clock, which is also the default of every time field."""

    class Moved(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=days)

    start = int(time.time() + days * 86400) - 3600
    with mock.patch.object(timezone, "datetime", Moved), mock.patch.object(rows, "START", start):
        yield


def drawing(mark):
    """A JPEG that holds `mark` as a comment, so that a search finds it."""
    image, jpeg = Image.new("L", (32, 24), 200), io.BytesIO()
    ImageDraw.Draw(image).ellipse((10, 4, 22, 20), fill=90)
    image.save(jpeg, "JPEG", optimize=True, comment=mark)
    return jpeg.getvalue()


def random_gallery(mark):
    template = mark.encode().ljust(16) + random.Random(mark).randbytes(112)
    return Gallery(settings.SAMEFACE_ENGINE, (View(template, 0, 0, 90),))


class Life:
    """Every name, text, picture and template of theirs holds `mark`."""

    def __init__(self, exam, mark, status=Enrolment.Status.CONFIRMED):
        self.exam, self.mark, course = exam, mark, exam.course
        details = {"name": f"Student {mark}", "student_number": f"S-{mark}", "email": f"{mark}@example.org"}
        self.person = rows.a_person(course, **details)
        self.person.subject = f"subject-{mark}"
        self.person.save()
        notice = notice_in_force(course.platform)
        self.consent = answer_notice(self.person, notice, given=True, wording=wording_of(notice))
        self.enrolment = self.person.enrolments.create(
            engine=settings.SAMEFACE_ENGINE,
            gallery=random_gallery(mark).to_bytes(),
            portrait=self.picture(),
            status=status,
        )
        number = {"student_number": f"s-{mark}".lower()}
        OfficialPhoto.objects.create(platform=course.platform, image=self.picture(), **number)

    def picture(self):
        return files.save(drawing(self.mark))

    def sits(self, incidents=(), **fields):
        known = {"person": self.person, "enrolment": self.enrolment, "consent": self.consent}
        attempt = rows.an_attempt(self.exam, incidents=incidents, **known | fields)
        attempt.checks.create(passed=True, refusal="", portrait=self.picture())
        attempt.evidence.create(
            moment=Evidence.Moment.AT if incidents else Evidence.Moment.SPACED,
            incident=attempt.incidents.first(),
            second=rows.START + 42,
            image=self.picture(),
            sha256=hashlib.sha256(drawing(self.mark)).hexdigest(),
        )
        return attempt

    def shows_a_card(self):
        facts = {"portrait_box": [16, 12, 12, 16], "outlined": True, "score": 0.6, "matched": True}
        return self.person.cards.create(enrolment=self.enrolment, picture=self.picture(), **facts)

    def does_everything(self, officer):
        """None of it is held at the end."""
        person, course, soon = self.person, self.exam.course, timezone.now() + timedelta(days=1)
        self.sits().sittings.get().heard.create(start=rows.START, end=rows.START + 100)
        flagged = self.sits(FLAG, number=2)
        cases.reply(flagged.pk, "explanation", f"It was my sister, says {self.mark}.")
        decide(officer, flagged, "cleared", f"{self.mark} has explained it.")
        record(officer, Action.VIEWED_FACE, flagged, subject=person)
        Link.objects.create(attempt=flagged, digest=f"link-{self.mark}", expires_at=soon)
        Accommodation.objects.create(person=person, allowance=Allowance.BREAKS)
        Grant.objects.create(person=person, kind=Grant.Kind.INVIGILATOR, course=course)
        Digest.objects.create(person=person, sent_at=timezone.now())
        ApiToken.objects.create(person=person, name=self.mark, digest=f"token-{self.mark}", expires_at=soon)
        Search.objects.create(enrolment=self.enrolment)
        note_practice(person.pk)
        Reminder.objects.create(person=person, exam=self.exam, claimed_at=timezone.now(), sent_at=timezone.now())
        self.shows_a_card()
        person.profile_photos.create(platform=course.platform, image=self.picture())
        ProfileLookup.objects.create(person=person, url=f"https://lms.example.org/{self.mark}.jpg", outcome="stored")
        CardScan.objects.create(person=person, picture=self.picture())
        number = {"student_number": person.student_number.lower()}
        WaitingAccommodation.objects.create(platform=course.platform, allowance=Allowance.COMPANY, **number)
        job = PhotoImport.objects.filter(platform=course.platform).first()
        job = job or PhotoImport.objects.create(platform=course.platform)
        job.rows.create(file_name=f"{self.mark}.jpg", outcome="stored", **number)
        meeting = course.meetings.first() or Meeting.objects.create(course=course, title="A lecture")
        meeting.presences.create(person=person, way="hand", marked_by=officer)
        canvas = Connection.objects.get_or_create(course=course, canvas_id=1)[0]
        canvas.members.create(person=person, canvas_id=person.pk)
        secret = f"token-{self.mark}".encode()
        grant = {"person": person, "canvas_user_id": 1, "access": secret, "refresh": secret, "expires_at": soon}
        Token.objects.get_or_create(connection=canvas, defaults=grant)
        rows.signed_in(person, course, Role.STUDENT)
        return self

    def is_in_a_room_photo(self, officer):
        meeting = self.exam.course.meetings.first()
        photo = RoomPhoto.objects.create(meeting=meeting, uploaded_by=officer, name="room.jpg", image=self.picture())
        photo.sightings.create(person=self.person, box=[0, 0, 9, 9])


def an_officer(course, **fields):
    return rows.a_person(course, None, Grant.Kind.OFFICER, **fields)


def decide(officer, attempt, kind, reason="A reason"):
    attempt = type(attempt).objects.get(pk=attempt.pk)
    return decisions.decide(Visitor(officer), attempt.pk, kind, reason, cases.version_of(attempt))
