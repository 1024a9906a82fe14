import io
from datetime import UTC, datetime, timedelta

import openpyxl
import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from proctoring.attempts.models import Attempt, Basis
from proctoring.audit.models import Action, Entry
from proctoring.review.models import Decision
from proctoring.review.period import histogram
from tests.kit.rows import a_course, an_attempt, an_exam
from tests.stored_data.lives import days_later, decide


def page(office, **query):
    return office.officer.get(reverse("review:period"), query)


def workbook(office, **query):
    return office.officer.get(reverse("review:period-file", args=["xlsx"]), query)


def sheet_of(response):
    return openpyxl.load_workbook(io.BytesIO(response.content)).active


def rows_of(response):
    header, *rows = sheet_of(response).values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_could_not_see_someone_else_and_our_failure_stay_apart_on_the_page_and_in_the_file(office):
    other = an_exam(a_course(office.course.platform, title="Zoology"))
    an_attempt(other)
    an_attempt(other, incidents=[("unverified", 10, 70), ("absent", 80, 15)])
    an_attempt(other, "u" * 100), an_attempt(other, "e" * 100), an_attempt(other, basis=Basis.DECLINED)
    an_attempt(other, basis=None, started_at=None, ended_at=None)
    an_attempt(an_exam())
    expected = {
        "Clear": 1,
        "Flagged: Different person": 1,
        "Flagged: Could not see": 1,
        "Incomplete: Could not see": 1,
        "Incomplete: Our failure": 1,
        "Incomplete: Another cause": 1,
    }
    plotted = {str(bar.label): bar.attempts for bar in page(office).context["endings"]}
    assert {label: count for label, count in plotted.items() if count} == expected
    total, *rest = rows_of(workbook(office))
    assert {label: total[label] for label in plotted} == plotted
    assert [(row["Level"], row["Attempts"]) for row in [total, *rest]] == [
        ("Total", 6),
        *[("Course", 1), ("Exam", 1)],
        *[("Course", 5), ("Exam", 5)],
    ]
    assert Entry.objects.filter(action=Action.EXPORTED, actor=office.officer.person).count() == 1
    assert rows_of(workbook(office, q="Zoology"))[0]["Attempts"] == 5


def test_minutes_lost_and_review_times_come_from_the_record(office):
    office.attempt.sittings.update(waited_seconds=60)
    office.attempt.sittings.create(
        basis=Basis.CHECKED, watched=False, waited_seconds=120, closed_at=office.attempt.ended_at
    )
    an_attempt(office.exam).sittings.update(waited_seconds=30)
    an_attempt(office.exam, incidents=[("absent", 10, 60)])
    Attempt.objects.filter(pk=office.attempt.pk).update(ended_at=datetime.now(UTC))
    for day, kind in [(2, "referred"), (10, "upheld")]:
        with days_later(day):
            decide(office.officer.person, office.attempt, kind)
    expected = {
        "Flags upheld": 1,
        "Flags undecided": 1,
        "Minutes lost getting in": 3.5,
        "Median minutes to get in": 0.5,
        "Most minutes to get in": 3,
        "Reviewed": 1,
        "Not yet reviewed": 1,
        "Median hours to a first decision": 48,
        "Median hours to closing": 240,
    }
    assert {name: rows_of(workbook(office))[0][name] for name in expected} == expected
    plots = page(office).context
    assert [bar.attempts for bar in plots["waits"]] == [2, 0, 1, 0, 0]
    assert [bar.attempts for bar in plots["reviews"]] == [0, 1, 0, 0, 0, 1]


@pytest.mark.parametrize(("hour", "minute", "day"), [(3, 59, 1), (4, 0, 2)])
def test_a_day_is_that_of_the_current_time_zone(office, settings, hour, minute, day):
    settings.TIME_ZONE = "America/New_York"
    Attempt.objects.update(started_at=datetime(2024, 6, 2, hour, minute, tzinfo=UTC))
    for asked in (1, 2):
        found = page(office, **dict.fromkeys(["from", "to"], f"2024-06-0{asked}")).context
        assert found["all"].tally.attempts == (asked == day)
        assert [bar.label[5:10] for bar in found["days"]] == [f"{day} Jun"] * (asked == day)


@pytest.mark.parametrize(
    "query", [{"from": "soon"}, {"to": "9999-12-31"}, {"to": "0001-01-01"}, {"from": "2024-02-02", "to": "2024-02-01"}]
)
def test_a_period_that_is_not_understood_is_said_to_be_and_makes_no_file(office, query):
    shown = page(office, **query)
    assert "was not understood" in shown.text
    assert shown.context["last"] - shown.context["first"] >= timedelta(days=29)
    assert workbook(office, **query).status_code == 400


def test_titles_stay_text(office):
    office.exam.title = "=1+1<b>"
    office.exam.save()
    cell = sheet_of(workbook(office))["C4"]
    assert (cell.value, cell.data_type) == ("=1+1<b>", "s")
    assert "=1+1&lt;b&gt;" in page(office).text


@given(st.lists(st.integers(0, 30)))
def test_a_histogram_puts_each_value_in_the_one_band_that_holds_it(values):
    bands = [(0, 5), (5, 20), (20, 99)]
    assert histogram(values, [5, 20]) == [sum(low <= it < high for it in values) for low, high in bands]


def test_a_case_that_is_opened_again_after_a_decision_is_counted_once(office):
    opened = an_attempt(office.exam)
    for attempt, kind in [(office.attempt, "cleared"), (office.attempt, "opened"), (opened, "opened")]:
        decide(office.officer.person, attempt, kind)
    total = rows_of(workbook(office))[0]
    assert (total["Attempts"], total["Reviewed"], total["Not yet reviewed"]) == (2, 1, 1)


def test_with_no_end_reported_review_is_timed_from_when_the_student_left(office):
    left = datetime.now(UTC) - timedelta(hours=2)
    Attempt.objects.update(ended_at=None)
    office.attempt.sittings.update(closed_at=left)
    decide(office.officer.person, office.attempt, "cleared")
    expected = (Decision.objects.get().at - left).total_seconds()
    assert page(office).context["all"].to_decision == [expected]


def test_the_page_and_the_file_say_when_a_search_has_narrowed_their_totals(office):
    assert ["that match “quiz”" in page(office, q=q).text for q in ("quiz", "")] == [True, False]
    assert [rows_of(workbook(office, q=q))[0]["Search"] for q in ("quiz", "")] == ["quiz", None]
