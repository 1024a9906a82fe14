import io
import json

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Attempt, Basis, Sitting, Watch
from proctoring.audit.models import Entry
from proctoring.enrolment.consent import has_consented
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Enrolment, OfficialPhoto
from proctoring.people.models import Person
from proctoring.privacy import receipts
from proctoring.privacy.holds import holding_up
from proctoring.privacy.models import Request
from proctoring.review import cases
from proctoring.review.models import Decision
from proctoring.rooms.models import LikelyPair
from proctoring.workflows import erasure
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.retention import apply_retention
from proctoring.workflows.sittings import open_sitting
from proctoring.workflows.stages import Stage, locate
from tests.kit.rows import a_person, an_exam
from tests.stored_data.lives import FLAG, Life, days_later, decide, drawing, random_gallery

ERASURE, WITHDRAWAL = Request.Kind.ERASURE, Request.Kind.WITHDRAWAL


def has_pictures(attempt):
    return attempt.evidence.exclude(image="").exists() and attempt.checks.exclude(portrait="").exists()


def test_erasure_leaves_a_receipt_and_no_trace(ada, exam, officer, traces):
    ada.does_everything(officer).is_in_a_room_photo(officer)
    Life(exam, "bobmark").does_everything(officer)
    bobs = traces("bobmark")
    assert traces("adamark") == bobs | {"Token"}

    request = erasure.ask(ada.person, ERASURE, ada.person)

    assert (traces("adamark"), traces("bobmark")) == (set(), bobs)
    assert request.completed_at
    assert (request.removed["templates"], request.removed["pictures"]) == (1, 10)
    assert [receipts.read(data)[0].id for _, data in receipts.filed()] == [request.pk]
    assert Entry.objects.filter(subject=ada.person.pk, action="viewed_face").exists()


def test_withdrawal_erases_faces_and_keeps_the_result_meaningful(ada, traces):
    attempt = ada.sits()
    erasure.ask(ada.person, WITHDRAWAL, ada.person)
    attempt = Attempt.objects.get(pk=attempt.pk)
    assert not has_consented(ada.person)
    assert (attempt.enrolment.gallery, attempt.enrolment.portrait, has_pictures(attempt)) == (None, "", False)
    assert (attempt.result, attempt.qualification) == ("clear", "Same person throughout")


def test_enrolling_after_a_withdrawal_is_unconfirmed_and_marked_and_survives_the_old_request(ada):
    OfficialPhoto.objects.all().delete()
    erasure.ask(ada.person, WITHDRAWAL, ada.person)
    answer_notice(ada.person, notice_in_force(ada.person.platform), given=True)
    enrol(ada.person, random_gallery("again"), drawing("again"))
    apply_retention()
    again = usable_enrolment(ada.person)
    assert (again.status, again.follows, bool(again.portrait)) == ("unconfirmed", "withdrawal", True)


def test_saying_no_to_a_new_notice_withdraws(ada):
    answer_notice(ada.person, notice_in_force(ada.person.platform), given=False)
    assert usable_enrolment(ada.person) is None
    assert Request.objects.get().kind == WITHDRAWAL


def test_a_template_saved_just_after_a_withdrawal_is_erased_too(ada):
    erasure.ask(ada.person, WITHDRAWAL, ada.person)
    ada.person.enrolments.create(engine="sface", gallery=b"late")
    apply_retention()
    assert not Enrolment.objects.exclude(gallery=None).exists()


def test_withdrawal_stops_an_open_sitting_and_offers_the_way_on(ada):
    attempt = ada.exam.attempts.create(person=ada.person, number=1)
    check = attempt.checks.create(passed=True, faces=random_gallery("check").to_bytes(), portrait=ada.picture())
    arrival = Arrival(ada.person.pk, "device", attempt.pk)
    sitting = open_sitting(attempt, arrival, Basis.CHECKED, watched=True, check=check)

    request = erasure.ask(ada.person, WITHDRAWAL, ada.person)

    sitting.refresh_from_db()
    check.refresh_from_db()
    place = locate(arrival)
    assert (sitting.closure, Watch.objects.count(), check.faces) == (Sitting.Closure.WITHDRAWN, 0, None)
    assert (place.stage, place.way_on, place.may_film) == (Stage.STAFF, Basis.DECLINED, False)
    assert check.portrait
    assert request.completed_at is None


def running(life, officer):
    attempt = life.sits(ended_at=None)
    attempt.sittings.update(closed_at=None, watched=False)
    return attempt


def after(*decisions, contest=False):
    def flagged(life, officer):
        attempt = life.sits(FLAG)
        for kind in decisions:
            decide(officer, attempt, kind)
        if contest:
            cases.reply(attempt.pk, "contest", "No.")
        return attempt

    return flagged


def opened_on_a_clear_attempt(life, officer):
    attempt = life.sits()
    decide(officer, attempt, "opened")
    return attempt


@pytest.mark.parametrize("kind", [ERASURE, WITHDRAWAL])
@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (running, "in progress"),
        (lambda life, officer: life.sits(ended_at=None), "waiting for review"),
        (after(), "waiting for review"),
        (after("asked"), "waiting for review"),
        (after("referred"), "referred"),
        (after("cleared", contest=True), "contested"),
        (opened_on_a_clear_attempt, "waiting for review"),
    ],
)
def test_held_evidence_outlasts_a_request_and_the_rest_does_not(ada, officer, kind, make, reason):
    held, free = make(ada, officer), ada.sits(number=2)
    request = erasure.ask(ada.person, kind, None)
    ada.enrolment.refresh_from_db()
    [hold] = holding_up([request])[request]
    assert (request.completed_at, hold.attempt, reason in hold.reason) == (None, held, True)
    assert (has_pictures(held), has_pictures(free)) == (True, False)
    assert (ada.enrolment.gallery, bool(ada.enrolment.portrait)) == (None, True)
    assert OfficialPhoto.objects.exists()
    assert Attempt.objects.filter(pk=free.pk).exists() == (kind == WITHDRAWAL)


def test_a_held_erasure_finishes_by_itself_when_the_case_closes(ada, officer, traces):
    attempt = ada.sits(FLAG)
    request = erasure.ask(ada.person, ERASURE, ada.person)
    decide(officer, attempt, "cleared")
    apply_retention()
    request.refresh_from_db()
    assert request.completed_at
    assert traces("adamark") == set()


def test_asking_again_renews_the_request_that_waits(ada):
    ada.sits(FLAG)
    first = erasure.ask(ada.person, ERASURE, ada.person)
    later = ada.sits(number=2)
    assert erasure.ask(ada.person, ERASURE, ada.person) == first
    assert not Attempt.objects.filter(pk=later.pk).exists()


def test_a_delayed_erasure_spares_what_the_student_did_after_asking(ada, officer):
    old = ada.sits(FLAG)
    request = erasure.ask(ada.person, ERASURE, ada.person)
    ada.consent = answer_notice(ada.person, notice_in_force(ada.person.platform), given=True)
    ada.enrolment = ada.person.enrolments.create(engine="sface", gallery=b"new", portrait=ada.picture())
    new = ada.sits(FLAG, number=2)
    decide(officer, old, "cleared")
    apply_retention()
    request.refresh_from_db()
    assert request.completed_at
    assert (list(Attempt.objects.all()), has_pictures(new)) == ([new], True)
    assert Enrolment.objects.get().gallery == b"new"


def test_a_student_cannot_erase_the_face_that_sat_before_staff_have_confirmed_it(exam, traces):
    life = Life(exam, "standin", Enrolment.Status.UNCONFIRMED)
    attempt = life.sits()
    request = erasure.ask(life.person, ERASURE, life.person)
    assert (request.completed_at, has_pictures(attempt)) == (None, True)
    assert erasure.approve(request, User.objects.create_user("administrator")).completed_at
    assert traces("standin") == set()


def test_an_administrator_cannot_set_a_hold_aside(ada):
    attempt = ada.sits(FLAG)
    request = erasure.approve(erasure.ask(ada.person, ERASURE, ada.person), User.objects.create_user("administrator"))
    assert (request.completed_at, has_pictures(attempt)) == (None, True)


def test_one_face_under_two_accounts_holds_both(ada, exam):
    bob = Life(exam, "bobmark")
    LikelyPair.objects.create(newer=bob.enrolment, older=ada.enrolment, score=0.9)
    assert erasure.ask(ada.person, ERASURE, None).completed_at is None
    assert LikelyPair.objects.get().older.portrait


def test_erasing_an_officer_needs_an_administrator_and_leaves_their_decisions_standing(ada, officer, traces):
    decide(officer, ada.sits(FLAG), "cleared")
    assert erasure.ask(officer, ERASURE, officer).completed_at is None
    assert erasure.ask(officer, ERASURE, None).completed_at
    assert traces("officer@example.org") == traces(f"'{officer.subject}'") == set()
    assert (Decision.objects.get().by.name, Decision.objects.get().by.grants.count()) == ("Erased person", 0)


def test_linked_accounts_go_together(ada, exam, traces):
    second = a_person(exam.course, name="Second adamark", same_as=ada.person)
    erasure.ask(second, ERASURE, second)
    assert traces("adamark") == set()


def test_a_photo_under_a_number_that_somebody_else_has_stays(ada, exam):
    twin = a_person(exam.course, student_number=ada.person.student_number.upper())
    erasure.ask(twin, ERASURE, twin)
    assert OfficialPhoto.objects.count() == 1


def command(*arguments):
    return call_command(*arguments, stdout=io.StringIO(), stderr=io.StringIO())


def test_the_commands_find_one_person_or_say_why_not(ada, tmp_path, monkeypatch):
    abroad = Life(an_exam(), "adamark")
    with pytest.raises(CommandError, match=f"Several people fit(.|\n)*--id {abroad.person.pk}"):
        command("erase_person", "s-ADAMARK", "--yes")
    with pytest.raises(CommandError, match="Nobody fits"):
        command("erase_person", " ", "--yes")
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    with pytest.raises(CommandError, match="Nothing was erased"):
        command("erase_person", "--id", ada.person.pk)

    assert json.loads(command("erase_person", "--id", abroad.person.pk, "--yes"))["completed_at"]
    command("export_person", "ADAMARK@example.org", "-o", tmp_path / "ada.zip")
    assert (tmp_path / "ada.zip").stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="exists"):
        command("export_person", "S-adamark", "-o", tmp_path / "ada.zip")


def test_a_receipt_never_erases_somebody_who_was_later_given_the_same_id(ada, exam, tmp_path):
    erased_id = ada.person.pk
    erasure.ask(ada.person, ERASURE, None)
    (tmp_path / "receipts.json").write_text(command("receipts"), "utf-16")
    Request.objects.all().delete()
    with days_later(1):
        a_person(exam.course, pk=erased_id)
    assert "1 for nobody here" in command("apply_receipts", tmp_path / "receipts.json")
    assert Person.objects.filter(pk=erased_id).exists()


GOOD = {
    "receipt": "0" * 32,
    "kind": "erasure",
    "person": 1,
    "person_created_at": "2026-01-01T00:00:00Z",
    "asked_at": "2026-01-02T00:00:00Z",
    "by_administrator": False,
}
ANY_JSON = st.recursive(st.none() | st.floats() | st.text(max_size=5), lambda inner: st.lists(inner, min_size=1))


@given(st.sampled_from(list(GOOD)), ANY_JSON, st.binary(max_size=20))
def test_a_damaged_receipt_is_refused_with_a_reason(field, value, tail):
    assert receipts.read(json.dumps([GOOD]).encode())[0].person == 1
    for damaged in (json.dumps(GOOD | {field: value}).encode(), b"{x" + tail, b"[" * 100_000):
        with pytest.raises(receipts.BadReceipt):
            receipts.read(damaged)
