"""Plays a student's browsers and their LMS through the functions under the sockets, on a clock that the test moves."""

import math
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from unittest import mock

from django.utils import timezone

from proctoring.attempts import references
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Attempt, Heard
from proctoring.attempts.outages import beat
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.live.frame_clock import FrameClock
from proctoring.live.frames import Frame, judge_batch
from proctoring.live.late_frames import judge_late, note_received
from proctoring.people.models import Grant, Role
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import enrol_from_images, matches_photo
from proctoring.recognition.vision.images import read_photo
from proctoring.review.dossier import dossier_of
from proctoring.review.queue import in_full
from proctoring.workflows import board, lms_events
from proctoring.workflows.browsers import note_browser, note_gone, note_still_here
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.sittings import sweep_sittings
from proctoring.workflows.stages import Captured, Stage, begin_try, finish_try, go_on, locate
from tests import needs
from tests.kit.posing import Poser, take_of
from tests.kit.rows import START, a_person, an_exam

STUDENT, STAND_IN = "01", "05"


class Clock:
    def __init__(self):
        self.second, self._readings = START, 0

    def now(self):
        """Never the same twice."""
        self._readings += 1
        return datetime.fromtimestamp(self.second + self._readings / 1e6, UTC)


@contextmanager
def stopped_clock():
    clock = Clock()

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock.now()

    with mock.patch.object(timezone, "datetime", Stopped):
        yield clock


def folder_of(face):
    return needs.shared_faces() / "pointing04" / face


@cache
def gallery_of(face, checking=False):
    take = take_of(folder_of(face))
    paths = take.frames[:2] if checking else take.enrolment
    return enrol_from_images(current_engine(), DEFAULT_POLICY, [read_photo(path.read_bytes()) for path in paths])


def portrait_of(face):
    return take_of(folder_of(face)).enrolment[0].read_bytes()


class Sitter:
    """One attempt. A browser is named by its device, and a face by its person of the Pointing'04 set."""

    def __init__(self, clock, exam=None):
        for galleries in (references.ENROLMENTS, references.CHECKS):
            galleries.forget()  # a rolled-back test gives its ids out again
        self.clock, self.exam = clock, exam or an_exam()
        self.person = a_person(self.exam.course, student_number="0012345")
        self.instructor = a_person(self.exam.course, Role.INSTRUCTOR)
        self.officer = a_person(self.exam.course, None, Grant.Kind.OFFICER)
        self.id = lms_events.attempt_to_sit(self.exam, self.person, 1).pk
        self.open, self._frame_clocks = {}, {}
        self._cameras = {face: Poser(folder_of(face), 0) for face in (STUDENT, STAND_IN)}
        beat(clock.second)

    @property
    def attempt(self):
        return in_full(Attempt.objects.all()).get(pk=self.id)

    @property
    def sitting(self):
        return self.attempt.sittings.filter(closed_at=None).first()

    @property
    def dossier(self):
        return dossier_of(self.attempt, for_staff=True)

    @property
    def row(self):
        """On the live board."""
        return board.row_of(self.id)

    def arrival(self, device):
        return Arrival(self.person.pk, device, self.id)

    def place(self, device="laptop"):
        return locate(self.arrival(device))

    def opens(self, device="laptop"):
        """Also what a socket does at each new stage. The LMS starts the quiz once a browser is in."""
        place = self.place(device)
        if browser := note_browser(place.attempt, self.arrival(device), place.way_on):
            self.open[device] = browser
        if place.stage is Stage.SITTING and not place.attempt.started_at:
            lms_events.confirm(lms_events.reported_attempt(self.exam, self.person, 1, "7"), started_at=timezone.now())
        return self

    def closes(self, device="laptop"):
        note_gone(self.open.pop(device))

    def answers(self, given=True):
        answer_notice(self.person, notice_in_force(self.person.platform), given)
        return self.moved()

    def tries(self, face=STUDENT, device="laptop"):
        """One try at enrolling or at the check, whichever is due. Whether it passed."""
        place, portrait = self.place(device), portrait_of(face)
        passes = place.stage is Stage.ENROL or matches_photo(
            current_engine(),
            DEFAULT_POLICY,
            Gallery.from_bytes(usable_enrolment(self.person).gallery),
            read_photo(portrait),
        )
        gallery = gallery_of(face, checking=place.stage is Stage.CHECK) if passes else None
        finish_try(
            self.arrival(device), begin_try(place), Captured(gallery, "" if passes else "not_recognised", portrait)
        )
        self.moved()
        return passes

    def enrols(self, face=STUDENT):
        """Ahead of the quiz, as in a practice run."""
        enrol(self.person, gallery_of(face), portrait_of(face))
        return self.moved()

    def gets_in(self, face=STUDENT, device="laptop"):
        self.opens(device).answers()
        assert self.enrols(face).tries(face, device)
        return self

    def goes_on(self, device="laptop"):
        go_on(self.arrival(device), without_camera=False)
        return self.moved()

    def vouch(self, offer=None, how="ID card"):
        taken = board.vouch(self.exam.attempts.all(), [offer or self.row.offer], self.instructor, how)
        self.moved()
        return taken

    def moved(self):
        for device in list(self.open):
            self.opens(device)
        return self

    def waits(self, seconds):
        for second in range(seconds):
            self._tick(heartbeat=second == seconds - 1)
        sweep_sittings()

    def sits(self, seconds, face=STUDENT):
        sitting = self.sitting
        for second in range(seconds):
            self._arrives(sitting, next(self._cameras[face]))
            self._tick(heartbeat=second == seconds - 1)
        return self

    def stalls(self, faces, meanwhile=lambda: None):
        """The connection holds a frame of each of these back. `meanwhile` runs before a worker has judged them."""
        sitting = self.sitting
        self.waits(len(faces))
        late = [frame for face in faces if (frame := self._arrives(sitting, next(self._cameras[face])))]
        note_received(sitting.pk, late[-1][0])
        meanwhile()
        judge_late(sitting.pk, None, late)
        self._tick()

    def is_offline(self, faces):
        """The browser keeps a frame of each of these, and sends them when it is back."""
        kept = [(second, next(self._cameras[face])) for second, face in enumerate(faces, self.clock.second)]
        self.waits(len(faces))
        self._frame_clocks.clear()
        judge_late(self.sitting.pk, None, kept)

    def outlasts_a_restart(self, seconds, reconnecting=4):
        self.clock.second += seconds
        beat(self.clock.second, first=True)
        self._frame_clocks.clear()
        self.waits(reconnecting)

    def submits(self):
        return lms_events.confirm(lms_events.reported_attempt(self.exam, self.person, 1, "7"), ended_at=timezone.now())

    def _arrives(self, sitting, jpeg):
        """Returns the frame if it is to be judged late."""
        slot = self._frame_clocks.setdefault(sitting.pk, FrameClock()).place(self.clock.second + 0.2)
        if slot and not slot.late:
            Heard.objects.create(sitting=sitting, start=slot.second, end=slot.second + 1)
            judge_batch([Frame(sitting.pk, str(self.id), slot.second, jpeg)], math.inf)
        return (slot.second, jpeg) if slot and slot.late else None

    def _tick(self, heartbeat=True):
        self.clock.second += 1
        if heartbeat or self.clock.second % 5 == 0:
            beat(self.clock.second)
            note_still_here([browser.pk for browser in self.open.values()])
