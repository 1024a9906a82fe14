import pytest

from proctoring.attempts.models import Attempt, Incident
from proctoring.attempts.results import refresh_result
from proctoring.audit.models import Entry
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Grant, Role
from proctoring.review.models import Decision, HistoryIsFinal, Reply
from tests.kit.rows import START, an_attempt, signed_in


def test_a_case_goes_from_a_question_to_a_hearing_and_keeps_every_step(desk):
    steps = [
        (lambda: desk.decide("asked"), "asked", "asked"),
        (lambda: desk.reply(incident=desk.incident.pk), "answered", "waiting"),
        (lambda: desk.decide("referred"), "referred", "referred"),
        (lambda: desk.decide("upheld"), "upheld", "closed"),
        (lambda: desk.reply("contest"), "contested", "waiting"),
        (lambda: desk.decide("dismissed"), "dismissed", "closed"),
    ]
    for step, state, tray in steps:
        assert step().status_code == 302
        assert (desk.case().state, desk.case().closed_at is not None) == (state, tray == "closed")
        assert [name for name in ("waiting", "asked", "referred", "closed") if desk.listed(show=name)] == [tray]
    history = desk.officer.get(desk.url("attempt")).context["dossier"].history
    assert [event.from_student for event in history] == [False, True, False, False, True, False]
    assert history[1].title == "The student explained incident 1"
    assert Entry.objects.filter(action="decided").count() == 4
    assert Attempt.objects.get().result == "flagged"


@pytest.mark.parametrize(
    ("kind", "reason", "status"), [("cleared", " ", 400), ("reopened", "x", 400), ("upheld", "x", 409)]
)
def test_a_decision_needs_a_reason_and_must_fit_the_case(desk, kind, reason, status):
    assert desk.decide(kind, reason).status_code == status
    assert not Decision.objects.exists()


def test_the_second_of_two_officers_is_shown_the_first_s_decision_and_keeps_their_words(desk):
    seen = desk.version()
    desk.decide("asked", "Who was that?", version=seen)
    late = desk.decide("cleared", "My long reason", by=desk.another_officer(), version=seen)
    assert late.status_code == 409
    assert "Who was that?" in late.text
    assert "My long reason" in late.text
    assert Decision.objects.count() == 1


def test_nobody_decides_on_evidence_that_arrived_after_they_looked(desk):
    seen = desk.version()
    Incident.objects.create(attempt=desk.attempt, kind="spoof", start=START + 70, raised=START + 72, end=START + 90)
    assert desk.decide("cleared", version=seen).status_code == 409


def test_two_officers_cannot_both_take_a_case(desk):
    other = desk.another_officer()
    desk.officer.post(desk.url("assign"), {"officer": desk.officer.person.pk})
    late = other.post(desk.url("assign"), {"officer": other.person.pk}, follow=True)
    assert "yours was not made" in late.text
    assert desk.case().assignee == desk.officer.person
    other.post(desk.url("assign"), {"officer": other.person.pk, "in_place_of": desk.officer.person.pk})
    assert desk.case().assignee == other.person
    assert other.post(desk.url("assign"), {"officer": desk.staff().person.pk}).status_code == 400


def test_new_evidence_brings_a_decided_case_back_and_old_news_does_not(desk, committed):
    desk.decide("cleared")
    Incident.objects.update(end=START + 55)
    with committed():
        refresh_result(desk.attempt.pk)
    assert desk.case().state == "cleared"
    Incident.objects.create(
        attempt=desk.attempt, kind="absent", start=START, raised=START + 2, end=START + 30, late=True
    )
    with committed():
        refresh_result(desk.attempt.pk)
        refresh_result(desk.attempt.pk)
    assert desk.listed() == [desk.attempt]
    assert desk.case().closed_at is None
    assert [decision.kind for decision in Decision.objects.all()] == ["cleared", "reopened"]


def test_rejecting_the_enrolment_brings_a_cleared_case_back(desk, committed):
    desk.decide("cleared")
    Enrolment.objects.update(status="rejected")
    with committed():
        refresh_result(desk.attempt.pk)
    assert desk.case().state == "reopened"


def test_an_instructor_may_open_a_case_on_a_clear_attempt_but_not_decide_it(desk):
    clear, instructor = an_attempt(desk.exam), desk.staff()
    assert desk.decide("opened", by=desk.staff(Role.ASSISTANT), attempt=clear).status_code == 404
    assert desk.decide("cleared", by=instructor, attempt=clear).status_code == 409
    assert desk.decide("opened", by=instructor, attempt=clear).status_code == 302
    assert desk.listed() == [desk.attempt, clear]
    assert desk.decide("cleared", by=instructor, attempt=clear).status_code == 403


def test_nobody_decides_their_own_case_even_from_a_linked_account(desk):
    Grant.objects.create(person=desk.person, kind="officer")
    themselves, linked = signed_in(desk.person), desk.another_officer(same_as=desk.person)
    for client in (themselves, linked):
        assert desk.decide("cleared", by=client).status_code == 404
        assert not client.get("/review/").context["rows"]
        assert desk.officer.post(desk.url("assign"), {"officer": client.session["person"]}).status_code == 400
    assert themselves.get(desk.url("attempt")).url == desk.url("own-attempt")


def test_no_decision_is_made_while_the_student_is_still_sitting(desk):
    Attempt.objects.update(ended_at=None)
    desk.attempt.sittings.update(closed_at=None)
    assert desk.decide("asked").status_code == 409


def test_history_cannot_be_changed_but_goes_with_its_student(desk):
    desk.decide("asked")
    desk.reply()
    for model in (Decision, Reply):
        row = model.objects.get()
        for change in (row.save, row.delete, model.objects.all().delete, model.objects.update):
            with pytest.raises(HistoryIsFinal):
                change()
    desk.officer.person.delete()
    assert "A former member of staff" in desk.student.get(desk.url("own-attempt")).text
    desk.person.delete()
    assert not Decision.objects.exists()
    assert not Reply.objects.exists()
