"""Enrolling again, changing the engine, and what an exam says is proved."""

import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from proctoring.attempts import references
from proctoring.attempts.models import Basis, Result
from proctoring.audit.models import Entry
from proctoring.enrolment import rebuilding
from proctoring.enrolment.engine import current_engine, current_weights
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Enrolment
from proctoring.enrolment.tasks import catch_up
from proctoring.live.envelopes import pack, unpack
from proctoring.live.tasks import judge_capture
from proctoring.people.models import Role
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.capture import Purpose, begin_capture
from proctoring.recognition.vision import weights
from proctoring.vault import files
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.rulings import Ruling, ask_to_enrol_again, state_of
from proctoring.workflows.stages import Captured, Stage, begin_try, finish_try
from tests.kit.actors import follower, perform
from tests.kit.rows import a_person, an_attempt, signed_in
from tests.kit.sitter import STAND_IN, STUDENT, folder_of, gallery_of, portrait_of

Status = Enrolment.Status


def rule(sitter, enrolment, ruling):
    enrolment.refresh_from_db()
    ruling(Ruling(sitter.officer, enrolment.pk, state_of(enrolment)))
    enrolment.refresh_from_db()
    return enrolment


@pytest.fixture
def first(sitter):
    """A confirmed enrolment."""
    return rule(sitter, usable_enrolment(sitter.answers().enrols().person), Ruling.confirm)


def again(sitter, face):
    ask_to_enrol_again(sitter.person)
    rule(sitter, usable_enrolment(sitter.person), Ruling.allow_renewal)
    enrol(sitter.person, gallery_of(face, checking=True), portrait_of(face))
    catch_up()
    return usable_enrolment(sitter.person)


def test_a_new_enrolment_inherits_a_confirmation_and_loses_it_with_the_one_that_it_came_from(sitter, first):
    second, third = again(sitter, STUDENT), again(sitter, STUDENT)
    assert (third.status, third.inherited, third.predecessor) == (Status.CONFIRMED, True, second)
    rule(sitter, first, Ruling.reject)
    assert usable_enrolment(sitter.person).status == Status.UNCONFIRMED


def test_another_face_goes_to_staff_and_its_attempts_say_so_and_the_student_can_come_back(sitter, first):
    second = again(sitter, STAND_IN)
    attempt = an_attempt(sitter.exam, person=sitter.person, enrolment=second, number=2)
    assert (second.status, attempt.result) == (Status.UNCONFIRMED, Result.CLEAR)
    assert "did not match their confirmed enrolment" in attempt.qualification
    assert again(sitter, STAND_IN).status == Status.UNCONFIRMED
    assert again(sitter, STUDENT).status == Status.CONFIRMED


def test_no_chain_runs_through_a_withdrawal(sitter, first):
    sitter.person.consents.create(notice=sitter.person.consents.get().notice, answer="withdrawn")
    assert again(sitter, STUDENT).predecessor is None


@pytest.fixture
def change_to(settings):
    def change_to(engine):
        settings.SAMEFACE_ENGINE = engine
        for cache in (references.ENROLMENTS, references.CHECKS):
            cache.forget()

    yield change_to
    change_to("sface")


def rebuilt():
    return call_command("rebuild_templates", stdout=io.StringIO(), stderr=io.StringIO())


def check(enrolment, face):
    """A whole check against what a worker would load. Its gallery, if it passed."""
    reference = references.ENROLMENTS.load([enrolment.pk])[enrolment.pk]
    return perform(current_engine(), follower(folder_of(face), 2, 30), reference, np.random.default_rng(0)).gallery


def test_a_store_moves_to_dlib_and_back_with_nobody_enrolling_again(sitter, first, change_to):
    for engine in ("dlib", "sface"):
        change_to(engine)
        assert sitter.place().stage is Stage.CHECK
        assert (rebuilt()[:9], rebuilt()[:9]) == ("Rebuilt 1", "Rebuilt 0")
        assert Entry.objects.filter(detail=f"Templates were rebuilt for the {engine} engine").count() == 1
        now = usable_enrolment(sitter.person)
        assert (now, now.status, now.engine, now.weights) == (first, Status.CONFIRMED, engine, current_weights())
        passed = check(first, STUDENT)
        assert (passed is not None, check(first, STAND_IN)) == (True, None)
    front = Gallery.from_bytes(now.gallery).views
    finish_try(sitter.arrival("laptop"), begin_try(sitter.place()), Captured(passed, "", portrait_of(STUDENT)))
    views = Gallery.from_bytes(usable_enrolment(sitter.person).gallery).views
    assert (views[:1], len(views)) == (front, 1 + DEFAULT_POLICY.challenge.turns)


def test_a_sitting_goes_on_through_a_change_of_engine_and_still_ends_clear(sitter, change_to):
    sitter.gets_in().sits(6)
    change_to("dlib")
    sitter.sits(6)
    rebuilt()
    change_to("dlib")
    assert sitter.sits(6).submits().result == Result.CLEAR
    assert set("".join(sitter.attempt.sittings.get().chunks.values_list("marks", flat=True)).strip()) == {"m"}


def test_other_weights_under_the_same_name_are_noticed(sitter, first, monkeypatch):
    old = Gallery.from_bytes(first.gallery)
    assert (old.weights, Gallery("sface", ()).suits("sface")) == (weights.SFACE.sha256[:16], True)
    for module in ("recognition.judging.gallery", "enrolment.engine"):
        monkeypatch.setattr(f"proctoring.{module}.weights_hash", lambda engine: "another")
    assert (old.suits("sface"), Gallery("sface", ()).suits("sface")) == (False, False)
    assert (list(rebuilding.outdated()), rebuilt()[:9]) == ([first], "Rebuilt 1")


def test_with_no_portrait_a_check_passes_nobody_and_a_change_back_loses_nothing(sitter, first, change_to, monkeypatch):
    files.delete(first.portrait)
    change_to("dlib")
    answers = []
    monkeypatch.setattr("proctoring.live.envelopes.send_to_channel", lambda _, sent: answers.append(sent["body"]))
    capture = begin_capture(DEFAULT_POLICY, Purpose.CHECK, 0, 0).to_bytes()
    judge_capture(pack(["channel", 1, float("inf"), [capture, first.pk, portrait_of(STAND_IN), 0]]))
    assert [unpack(answer) for answer in answers] == [None]
    with pytest.raises(CommandError, match="For 1 more"):
        rebuilt()
    assert sitter.place().stage is Stage.ENROL
    change_to("sface")
    assert usable_enrolment(sitter.person).gallery == first.gallery


def test_an_exam_counts_the_attempts_on_a_confirmed_identity_and_leads_to_the_rest(sitter, first):
    other = enrol(a_person(sitter.exam.course), Gallery("sface", ()), b"portrait")
    an_attempt(sitter.exam, person=sitter.person, enrolment=first, number=2)
    rest = {
        an_attempt(sitter.exam, person=sitter.person, enrolment=first, number=3, basis=Basis.CHECKS_FAILED),
        an_attempt(sitter.exam, person=other.person, enrolment=other),
        an_attempt(sitter.exam, basis=Basis.DECLINED),
        an_attempt(sitter.exam, basis=None),
    }
    client = signed_in(sitter.instructor, sitter.exam.course, Role.INSTRUCTOR)
    page = client.get(reverse("teaching:exam", args=[sitter.exam.pk]), {"identity": "unconfirmed"})
    assert ("confirmed identity: 1 of 5" in page.text, "See the 4 that do not" in page.text) == (True, True)
    assert set(page.context["page"]) == rest
