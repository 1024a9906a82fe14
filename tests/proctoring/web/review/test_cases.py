import pytest

from proctoring.attempts.models import Attempt, Incident
from proctoring.audit.models import Entry
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Grant, Role
from proctoring.review.models import Decision, HistoryIsFinal, Reply
from proctoring.workflows.results import refresh_result
from tests.kit.rows import START, an_attempt, signed_in


def test_a_case_goes_from_a_question_to_a_hearing_and_keeps_every_step(office):
    steps = [
        (lambda: office.decide("asked"), "asked", "asked"),
        (lambda: office.reply(incident=office.incident.pk), "answered", "waiting"),
        (lambda: office.decide("referred"), "referred", "referred"),
        (lambda: office.decide("upheld"), "upheld", "closed"),
        (lambda: office.reply("contest"), "contested", "waiting"),
        (lambda: office.decide("dismissed"), "dismissed", "closed"),
    ]
    for step, state, tray in steps:
        assert step().status_code == 302
        assert (office.case().state, office.case().closed_at is not None) == (state, tray == "closed")
        assert [name for name in ("waiting", "asked", "referred", "closed") if office.listed(show=name)] == [tray]
    history = office.officer.get(office.url("attempt")).context["dossier"].history
    assert [event.from_student for event in history] == [False, True, False, False, True, False]
    assert history[1].title == "The student explained incident 1"
    assert Entry.objects.filter(action="decided").count() == 4
    assert Attempt.objects.get().result == "flagged"


@pytest.mark.parametrize(
    ("kind", "reason", "status"), [("cleared", " ", 400), ("reopened", "x", 400), ("upheld", "x", 409)]
)
def test_a_decision_needs_a_reason_and_must_fit_the_case(office, kind, reason, status):
    assert office.decide(kind, reason).status_code == status
    assert not Decision.objects.exists()


def test_the_second_of_two_officers_is_shown_the_first_s_decision_and_keeps_their_words(office):
    seen = office.version()
    office.decide("asked", "Who was that?", version=seen)
    late = office.decide("cleared", "My long reason", by=office.another_officer(), version=seen)
    assert late.status_code == 409
    assert "Who was that?" in late.text
    assert "My long reason" in late.text
    assert Decision.objects.count() == 1


def test_nobody_decides_on_evidence_that_arrived_after_they_looked(office):
    seen = office.version()
    Incident.objects.create(attempt=office.attempt, kind="spoof", start=START + 70, raised=START + 72, end=START + 90)
    assert office.decide("cleared", version=seen).status_code == 409


def test_two_officers_cannot_both_take_a_case(office):
    other = office.another_officer()
    office.officer.post(office.url("assign"), {"officer": office.officer.person.pk})
    late = other.post(office.url("assign"), {"officer": other.person.pk}, follow=True)
    assert "yours was not made" in late.text
    assert office.case().assignee == office.officer.person
    other.post(office.url("assign"), {"officer": other.person.pk, "in_place_of": office.officer.person.pk})
    assert office.case().assignee == other.person
    assert other.post(office.url("assign"), {"officer": office.staff().person.pk}).status_code == 400


def test_new_evidence_brings_a_decided_case_back_and_old_news_does_not(office, committed):
    office.decide("cleared")
    Incident.objects.update(end=START + 55)
    with committed():
        refresh_result(office.attempt.pk)
    assert office.case().state == "cleared"
    Incident.objects.create(
        attempt=office.attempt, kind="absent", start=START, raised=START + 2, end=START + 30, late=True
    )
    with committed():
        refresh_result(office.attempt.pk)
        refresh_result(office.attempt.pk)
    assert office.listed() == [office.attempt]
    assert office.case().closed_at is None
    assert [decision.kind for decision in Decision.objects.all()] == ["cleared", "reopened"]


def test_rejecting_the_enrolment_brings_a_cleared_case_back(office, committed):
    office.decide("cleared")
    Enrolment.objects.update(status="rejected")
    with committed():
        refresh_result(office.attempt.pk)
    assert office.case().state == "reopened"


def test_an_instructor_may_open_a_case_on_a_clear_attempt_but_not_decide_it(office):
    clear, instructor = an_attempt(office.exam), office.staff()
    assert office.decide("opened", by=office.staff(Role.ASSISTANT), attempt=clear).status_code == 404
    assert office.decide("cleared", by=instructor, attempt=clear).status_code == 409
    assert office.decide("opened", by=instructor, attempt=clear).status_code == 302
    assert office.listed() == [office.attempt, clear]
    assert office.decide("cleared", by=instructor, attempt=clear).status_code == 403


def test_nobody_decides_their_own_case_even_from_a_linked_account(office):
    Grant.objects.create(person=office.person, kind="officer")
    themselves, linked = signed_in(office.person), office.another_officer(same_as=office.person)
    for client in (themselves, linked):
        assert office.decide("cleared", by=client).status_code == 404
        assert not client.get("/review/").context["rows"]
        assert office.officer.post(office.url("assign"), {"officer": client.session["person"]}).status_code == 400
    assert themselves.get(office.url("attempt")).url == office.url("own-attempt")


def test_no_decision_is_made_while_the_student_is_still_sitting(office):
    Attempt.objects.update(ended_at=None)
    office.attempt.sittings.update(closed_at=None)
    assert office.decide("asked").status_code == 409


def test_history_cannot_be_changed_but_goes_with_its_student(office):
    office.decide("asked")
    office.reply()
    for model in (Decision, Reply):
        row = model.objects.get()
        for change in (row.save, row.delete, model.objects.all().delete, model.objects.update):
            with pytest.raises(HistoryIsFinal):
                change()
    office.officer.person.delete()
    assert "A former member of staff" in office.student.get(office.url("own-attempt")).text
    office.person.delete()
    assert not Decision.objects.exists()
    assert not Reply.objects.exists()
