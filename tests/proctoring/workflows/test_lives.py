"""Random lives of one attempt, held against a model that knows who really sat and what staff really saw."""

import io
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest
from django.db import connection, transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from proctoring.attempts.models import Attempt, Cause, Result
from proctoring.attempts.timeline import Mark
from proctoring.enrolment.archives import ArchivedFile, as_path
from proctoring.enrolment.importing import advance, begin_import
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Person
from proctoring.people.visitors import Visitor
from proctoring.privacy.models import Request
from proctoring.privacy.progress import progress_of
from proctoring.review import cases
from proctoring.vault import files
from proctoring.web.review import results_table
from proctoring.workflows import erasure
from proctoring.workflows.board import BoardState
from proctoring.workflows.rulings import Ruling, state_of
from tests.kit.sitter import STAND_IN, STUDENT, Sitter, portrait_of
from tests.stored_data.lives import decide

faces, devices = st.sampled_from([STUDENT, STUDENT, STAND_IN]), st.sampled_from(["laptop", "laptop", "phone"])
STRETCH = 8
"""Seconds of one face. A swap is caught in about three."""


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def when(holds):
    """After an erasure that is done, only time passes."""
    return precondition(lambda life: life.exists and holds(life))


def running(life):
    return life.sitter.attempt.ended_at is None


def watched(life):
    sitting = life.sitter.sitting
    return sitting is not None and sitting.watched and sitting.device in life.sitter.open


class Life(RuleBasedStateMachine):
    def __init__(self, clock):
        super().__init__()
        self._stack = ExitStack()
        self._stack.enter_context(undone())
        self.sitter = Sitter(clock)
        self.faces = set()
        """Whoever passed a check or sat at the camera."""
        self.checked, self.vouched, self.checked_against = set(), set(), set()
        """The ids of sittings, of sittings, and of enrolments."""
        self.rejected, self.decided, self.our_seconds, self.relied_on = set(), False, set(), {}
        self.stale_offer, self.checked_as, self.swapped = None, {}, False

    def teardown(self):
        self._stack.close()

    @property
    def exists(self):
        return Attempt.objects.filter(pk=self.sitter.id).exists()

    @initialize(way=st.sampled_from(["checked", "checked", "declined", "failed", "outside"]))
    def begin(self, way):
        self.sitter.opens().answers(given=way != "declined")
        if way == "failed":
            self.sitter.enrols(STUDENT)
        for face in {"checked": [STUDENT], "failed": [STAND_IN] * 3}.get(way, []):
            self.try_at(face, "laptop")
        if way == "checked":
            self.sit(STUDENT)

    def try_at(self, face, device):
        place = self.sitter.place(device)
        if place.may_try and self.sitter.tries(face, device):
            self.faces.add(face)
            self.checked.add(self.sitter.sitting.pk)
            self.checked_as[self.sitter.sitting.pk] = face
            self.checked_against.add(self.sitter.person.enrolments.get(current=True).pk)

    @when(running)
    @rule(face=faces, device=devices)
    def enrol_and_check(self, face, device):
        self.sitter.opens(device).answers()
        self.try_at(face, device)

    @when(running)
    @rule(device=devices)
    def open_or_close(self, device):
        self.sitter.closes(device) if device in self.sitter.open else self.sitter.opens(device)

    @when(running)
    @rule(device=devices)
    def go_on(self, device):
        self.sitter.opens(device).goes_on(device)

    @when(lambda life: True)
    @rule()
    def withdraw(self):
        self.sitter.answers(given=False)

    @when(watched)
    @rule(face=faces)
    def sit(self, face):
        self.sitter.sits(STRETCH, face)
        self.note_stretch(face)

    def note_stretch(self, face):
        self.faces.add(face)
        self.swapped |= self.checked_as.get(self.sitter.sitting.pk, face) != face

    @when(watched)
    @rule(face=faces, closes=st.booleans())
    def stall(self, face, closes):
        self.sit(STUDENT)
        (self.sitter.is_offline if closes else self.sitter.stalls)([STUDENT] * 2 + [face] * STRETCH)
        self.note_stretch(face)

    @when(watched)
    @rule()
    def restart(self):
        self.sitter.sits(1)
        self.faces.add(STUDENT)
        self.our_seconds |= set(range(self.sitter.clock.second, self.sitter.clock.second + 12))
        self.sitter.outlasts_a_restart(12)

    @rule(seconds=st.sampled_from([3, 30, 70]))
    def wait(self, seconds):
        self.sitter.waits(seconds)

    @when(lambda life: life.sitter.row and life.sitter.row.offer)
    @rule()
    def look_at_the_board(self):
        offer = self.sitter.row.offer
        waiting = [device for device, browser in self.sitter.open.items() if browser.pk == offer.browser_id]
        self.stale_offer = offer, waiting, set(self.sitter.attempt.sittings.values_list("pk", flat=True))

    @when(lambda life: life.stale_offer or (life.sitter.row and life.sitter.row.offer))
    @rule()
    def vouch(self):
        if not self.stale_offer:
            self.look_at_the_board()
        (offer, waiting, shown), self.stale_offer = self.stale_offer, None
        if not self.sitter.vouch(offer):
            return
        if offer.browser_id:
            assert [self.sitter.sitting.device] == waiting
            assert waiting[0] in self.sitter.open
            self.vouched.add(self.sitter.sitting.pk)
        else:
            assert not self.decided
            self.vouched |= shown

    @when(lambda life: life.sitter.person.enrolments.exists())
    @rule(oldest=st.booleans())
    def reject(self, oldest):
        enrolment = self.sitter.person.enrolments.order_by("pk" if oldest else "-pk")[0]
        Ruling(self.sitter.officer, enrolment.pk, state_of(enrolment)).reject()
        self.rejected.add(enrolment.pk)
        self.sitter.moved()

    @when(lambda life: True)
    @rule(face=faces)
    def import_a_photo(self, face):
        photo = portrait_of(face)
        member = ArchivedFile(
            as_path(f"{self.sitter.person.student_number}.jpg"), len(photo), partial(io.BytesIO, photo)
        )
        advance(begin_import(self.sitter.person.platform, [member], None, None))

    @when(lambda life: life.sitter.attempt.started_at and running(life))
    @rule()
    def submit(self):
        self.sitter.submits()
        self.sitter.open.clear()

    @when(lambda life: life.sitter.attempt.started_at and life.open_decisions())
    @rule(which=st.integers(0, 4))
    def decide(self, which):
        kinds = self.open_decisions()
        decide(self.sitter.officer, self.sitter.attempt, kinds[which % len(kinds)])
        self.decided = True

    def open_decisions(self):
        return cases.decisions_open_to(Visitor(self.sitter.officer), self.sitter.attempt)

    @when(lambda life: life.sitter.attempt.started_at)
    @rule()
    def erase(self):
        erasure.ask(self.sitter.person, Request.Kind.ERASURE, self.sitter.person)
        if self.exists:
            self.sitter.moved()

    @invariant()
    def the_promises_hold(self):
        while connection.run_on_commit:
            connection.run_on_commit.pop(0)[1]()
        for request in Request.objects.filter(completed_at=None):
            erasure.carry_out(request)
        self.what_is_said_of_their_data_is_stored()
        if not self.exists:
            return
        self.the_board_shows_who_is_there()
        self.evidence_that_was_relied_on_stays()
        with undone():  # as if the student submitted now
            if running(self) and self.sitter.attempt.started_at:
                self.sitter.submits()
            self.the_result_is_true()
            self.the_page_and_the_export_say_what_happened()

    def the_result_is_true(self):
        attempt = self.sitter.attempt
        sittings = set(attempt.sittings.values_list("pk", flat=True))
        if self.swapped:
            assert attempt.result == Result.FLAGGED
        if attempt.result == Result.CLEAR:
            assert len(self.faces) == 1
            assert sittings == self.checked
        if attempt.result == Result.CONFIRMED:
            assert sittings <= self.checked | self.vouched
        if self.rejected & self.checked_against:
            assert attempt.cause == Cause.ENROLMENT_REJECTED
        if len(self.faces) == 1 and attempt.result == Result.FLAGGED and sittings == self.checked:
            assert {incident.kind for incident in attempt.incidents.all()} == {"unmonitored"}

    def the_board_shows_who_is_there(self):
        row, sitting, pages = self.sitter.row, self.sitter.sitting, set(self.sitter.open)
        if running(self):
            waiting = pages - {sitting.device if sitting else None}
            assert (row.state in {BoardState.STUCK, BoardState.WAITING}) == bool(waiting)
            assert (row.state is BoardState.SITTING) == (bool(pages) and not waiting)

    def the_page_and_the_export_say_what_happened(self):
        dossier = self.sitter.dossier
        facts = dict(dossier.facts)
        assert ("At the start" in facts["Identity checked"]) == bool(self.checked)
        assert ("By staff" in facts["Identity checked"]) == bool(self.vouched - self.checked)
        assert self.checked_against <= {enrolment.pk for enrolment in dossier.enrolments}
        gaps = {second for run in dossier.timeline.runs if run.mark is Mark.GAP for second in range(run.start, run.end)}
        assert not gaps & self.our_seconds
        for row in results_table.rows(self.sitter.exam.attempts.all()):
            assert {dossier.attempt.get_result_display(), dossier.attempt.qualification} <= set(row)

    def evidence_that_was_relied_on_stays(self):
        """Only the student's own request takes any away, and not while the attempt waits for an officer."""
        dossier = self.sitter.dossier
        shown = {it.key: files.read(it.file) for it in dossier.references if it.file}
        if cases.is_under_review(dossier.attempt) or not Request.objects.exists():
            assert self.relied_on.items() <= shown.items()
        self.relied_on = shown

    def what_is_said_of_their_data_is_stored(self):
        for progress in progress_of(Request.objects.all()):
            request = progress.request
            before = Enrolment.objects.filter(person=request.person_id, created_at__lt=request.asked_at)
            assert not before.exclude(gallery=None).exists()
            assert bool(progress.held) == (request.completed_at is None)
            if request.completed_at:
                assert not before.exclude(portrait="").exists()
            if request.completed_at and request.kind == Request.Kind.ERASURE:
                assert not Attempt.objects.filter(person=request.person_id, created_at__lt=request.asked_at).exists()
                if not Person.objects.filter(pk=request.person_id).exists():
                    assert not before.exists()


@pytest.mark.django_db
@pytest.mark.xdist_group("lives")
def test_every_life_of_an_attempt_keeps_the_records_promises(clock):
    run_state_machine_as_test(lambda: Life(clock), settings=settings(max_examples=25, stateful_step_count=12))


RARE_LIVES = {
    "second enrolment": ["checked", ("withdraw",), ("enrol_and_check", STAND_IN, "laptop"), ("sit", STAND_IN)],
    "swap in a stall": ["checked", ("stall", STAND_IN, False)],
    "rejection": ["checked", ("reject", True)],
    "leaving": ["declined", ("open_or_close", "laptop")],
    "another browser waits": [
        "declined",
        ("look_at_the_board",),
        ("open_or_close", "laptop"),
        ("open_or_close", "phone"),
        ("vouch",),
    ],
    "word after a decision": [
        "declined",
        ("go_on", "laptop"),
        ("submit",),
        ("look_at_the_board",),
        ("decide", 0),
        ("vouch",),
    ],
    "sitting after an admission": ["declined", ("vouch",), ("wait", 3), ("go_on", "phone")],
    "no check": ["declined", ("go_on", "laptop")],
    "restart": ["checked", ("restart",)],
    "second photo": ["checked", ("import_a_photo", STUDENT), ("import_a_photo", STAND_IN)],
    "erasure under a hold": ["checked", ("sit", STAND_IN), ("submit",), ("erase",)],
}


@pytest.mark.django_db
@pytest.mark.parametrize("name", RARE_LIVES)
def test_so_do_the_lives_that_chance_seldom_reaches(clock, name):
    (way, *steps), life = RARE_LIVES[name], Life(clock)
    try:
        life.begin(way)
        for step, *arguments in steps:
            getattr(life, step)(*arguments)
            life.the_promises_hold()
    finally:
        life.teardown()
