"""Deciding many cases at once."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from proctoring.attempts.models import Attempt, Basis, Cause
from proctoring.audit.models import Action, Entry
from proctoring.people.visitors import Visitor
from proctoring.review import cases
from proctoring.review.models import Decision
from proctoring.workflows import decisions
from tests.kit.forms import forms_in
from tests.kit.rows import START, an_attempt

URL = reverse("review:many")


@pytest.fixture
def cut_off(office):
    return [an_attempt(office.exam, "m" * 20, ended_at=office.attempt.ended_at) for _ in range(3)]


def boxes(page):
    inputs = [each for form in forms_in(page.text) for each in form.inputs if each.get("name") == "case"]
    return {each["value"]: "checked" in each for each in inputs}


def value_of(office, attempt):
    return f"{attempt.pk}:{office.version(attempt)}"


def decide(office, values, kind="cleared", reason="The campus network failed", by=None):
    return (by or office.officer).post(URL, {"kind": kind, "reason": reason, "case": list(values)}, follow=True)


def test_one_reason_clears_an_outage_and_each_case_has_its_own_history(office, cut_off):
    absent = an_attempt(office.exam, incidents=[("absent", 10, 70)])
    offered = boxes(office.officer.get(URL))
    assert offered == {value_of(office, it): True for it in cut_off} | {value_of(office, absent): False}
    page = decide(office, [value for value, ticked in offered.items() if ticked])
    assert "Recorded for 3 cases." in page.text
    assert office.listed() == [office.attempt, absent]
    for attempt in cut_off:
        history = office.officer.get(office.url("attempt", attempt=attempt)).text
        assert "Cleared, along with other cases" in history
        assert history.count("The campus network failed") == 1
    assert Entry.objects.filter(action=Action.DECIDED).count() == 3


@pytest.mark.parametrize("kind", ["cleared", "asked"])
def test_a_different_person_is_never_decided_with_others_even_by_a_made_up_form(office, cut_off, kind):
    assert "A different person may have sat." in office.officer.get(URL).text
    page = decide(office, [value_of(office, it) for it in (office.attempt, cut_off[0])], kind)
    assert "1 was left as it is" in page.text
    assert [decision.case_id for decision in Decision.objects.all()] == [cut_off[0].pk]


def test_a_case_that_changed_or_was_taken_or_answered_meanwhile_is_left(office, cut_off):
    offered = boxes(office.officer.get(URL))
    cut_off[0].incidents.create(kind="extra_face", start=1, raised=2, end=9, standing="counts")
    cases.assign(cut_off[1].pk, office.another_officer().person, None)
    cases.reply(cut_off[2].pk, "explanation", "It was not the network")
    assert "3 were left as they are" in decide(office, offered).text
    decide(office, [value_of(office, it) for it in cut_off[1:]])
    assert not Decision.objects.exists()


def test_nothing_out_of_scope_is_decided_and_nobody_is_referred(office, cut_off):
    elsewhere = an_attempt(None, "m" * 20, ended_at=office.attempt.ended_at)
    own = an_attempt(office.exam, "m" * 20, person=office.officer.person, ended_at=office.attempt.ended_at)
    decide(office, [value_of(office, it) for it in (elsewhere, own)])
    assert decide(office, [value_of(office, cut_off[0])], "referred").status_code == 400
    assert decide(office, ["nonsense"]).status_code == 400
    assert not Decision.objects.exists()


def test_a_missing_reason_keeps_the_ticks_and_a_missing_tick_keeps_the_reason(office, cut_off):
    page = decide(office, [value_of(office, cut_off[1])], reason=" ")
    assert [value for value, ticked in boxes(page).items() if ticked] == [value_of(office, cut_off[1])]
    page = decide(office, [], reason="Long words")
    assert "Tick at least one attempt first." in page.text
    assert "Long words" in page.text


def test_the_hours_narrow_it_to_attempts_that_were_running_then(office, cut_off):
    noon = timezone.now().replace(hour=12, minute=0) - timedelta(days=1)
    for attempt, hours in zip(cut_off, (-3, -0.5, 2), strict=True):
        began = noon + timedelta(hours=hours)
        Attempt.objects.filter(pk=attempt.pk).update(created_at=began, ended_at=began + timedelta(hours=1))
    page = office.officer.get(URL, {"since": f"{noon:%Y-%m-%d}T12:00", "until": f"{noon:%Y-%m-%d}T12:15"})
    assert [row.attempt for row in page.context["rows"]] == [cut_off[1]]


def test_a_student_who_declined_is_listed_but_not_ticked(office):
    declined = an_attempt(office.exam, basis=Basis.DECLINED)
    assert boxes(office.officer.get(URL, {"show": "unchecked"})) == {value_of(office, declined): False}


def test_a_connection_that_was_lost_with_a_second_look_owed_is_not_ticked(office, cut_off):
    for attempt, settled in zip(cut_off, [None, START + 15], strict=False):
        attempt.sittings.get().second_looks.create(doubt="camera", since=START + 10, settled=settled)
    page = office.officer.get(URL)
    assert [boxes(page)[value_of(office, it)] for it in cut_off] == [False, True, True]
    assert page.text.count(str(Cause.DOUBT_OPEN.label)) == 1


@pytest.mark.parametrize("basis", [Basis.CHECKED, Basis.SERVICE_FAILED])
def test_a_connection_that_was_lost_beside_a_mismatch_that_we_did_not_follow_up_is_not_ticked(office, basis):
    attempt = an_attempt(office.exam, marks="m" * 90 + "eeex" + " " * 70 + "m", basis=basis)
    page = office.officer.get(URL)
    assert boxes(page) == {value_of(office, attempt): False}
    assert page.text.count(str(Cause.MISMATCH_OPEN.label)) == 1


def test_the_hours_name_a_zone_that_holds_on_both_sides_of_a_change_of_the_clocks(office, cut_off, settings):
    settings.TIME_ZONE = "Europe/London"
    for attempt, at in zip(cut_off, ["2026-07-01T11:00Z", "2026-07-01T12:00Z", "2026-12-01T12:00Z"], strict=True):
        Attempt.objects.filter(pk=attempt.pk).update(created_at=at, ended_at=at)
    for day, attempt in [("2026-07-01", cut_off[0]), ("2026-12-01", cut_off[2])]:
        page = office.officer.get(URL, {"since": f"{day}T11:45", "until": f"{day}T12:15"})
        assert [row.attempt for row in page.context["rows"]] == [attempt]
        assert "Sat after (Europe/London)" in page.text


def test_a_further_case_costs_only_the_rows_that_it_writes(office, cut_off, monkeypatch):
    def queries(attempts):
        versions = {attempt.pk: office.version(attempt) for attempt in attempts}
        with CaptureQueriesContext(connection) as made:
            assert decisions.decide_many(Visitor(office.officer.person), versions, "cleared", "Why") == len(attempts)
        return len(made)

    assert queries(cut_off[:2]) - queries(cut_off[2:]) == len(["case", "decision", "audit entry"])
    monkeypatch.setattr(decisions, "AT_A_TIME", 2)
    queries([an_attempt(office.exam, "m" * 20, ended_at=office.attempt.ended_at) for _ in range(3)])
