"""The queue, the attempt's page and the flag rates."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from proctoring.attempts.models import Attempt, Basis, Evidence
from proctoring.attempts.timeline import Mark, Run, flatten, moment_of
from proctoring.audit.models import Entry
from proctoring.languages.times import length
from proctoring.review.chart import COLUMNS, HEIGHT, lanes_of
from proctoring.vault import files
from tests.kit.rows import START, a_person, an_attempt, an_exam
from tests.proctoring.web.review.office import SWAP, a_jpeg, keep


def test_the_queue_is_worst_first_and_incomplete_attempts_are_listed_apart(office):
    short, long = (an_attempt(office.exam, incidents=[("absent", 10, seconds)]) for seconds in (30, 60))
    declined = an_attempt(office.exam, basis=Basis.DECLINED)
    an_attempt(office.exam)
    assert office.officer.get("/").url == "/review/"
    assert office.listed() == [office.attempt, long, short]
    assert office.listed(show="incomplete") == [declined]
    assert len(office.listed(show="all")) == 5


def test_the_queue_is_narrowed_by_words_student_exam_incident_and_assignee(office):
    other = an_attempt(an_exam(office.course, title="Algebra"), incidents=[("absent", 10, 30)])
    office.officer.post(office.url("assign"), {"officer": office.officer.person.pk})
    for query in [{"q": "student ADA"}, {"q": "007"}, {"student": office.person.pk}, {"assigned": "me"}]:
        assert office.listed(**query) == [office.attempt]
    for query in [{"q": "algeb"}, {"exam": other.exam_id}, {"kind": "absent"}, {"assigned": "nobody"}]:
        assert office.listed(**query) == [other]
    assert office.listed(q="%") == []
    nonsense = {"show": "x", "q": "\0", "exam": "9" * 30, "student": "x", "page": "-1"}
    assert "was not understood" in office.officer.get("/review/", nonsense).text


def test_a_student_flagged_twice_is_pointed_out(office):
    an_attempt(an_exam(office.course), person=office.person, **SWAP)
    assert "2 flagged attempts" in office.officer.get("/review/").text


def test_next_walks_the_queue_once_and_passes_over_a_colleague_s_case(office):
    second, theirs, last = (an_attempt(office.exam, **SWAP) for _ in range(3))
    office.officer.post(office.url("assign", attempt=theirs), {"officer": office.another_officer().person.pk})
    office.decide("cleared")
    led_to = [office.officer.get(office.url("next", attempt=attempt)).url for attempt in (office.attempt, second, last)]
    assert led_to == [office.url("attempt", attempt=second), office.url("attempt", attempt=last), "/review/"]


def test_each_view_of_a_face_is_logged_and_never_cached(office):
    for _ in range(2):
        response = office.officer.get(office.url("picture", office.frame.pk))
    assert response.content == a_jpeg()
    assert "no-store" in response["Cache-Control"]
    assert Entry.objects.filter(action="viewed_face", actor=office.officer.person, subject=office.person).count() == 2


def test_a_picture_is_not_reached_through_another_attempt(office):
    foreign = an_attempt()
    for key in (keep(foreign).pk, f"check-{foreign.checks.create(portrait=files.save(a_jpeg())).pk}", "check-x"):
        assert office.officer.get(office.url("picture", key)).status_code == 404


def test_the_official_photo_is_shown_to_staff_and_not_to_whoever_gave_its_number(office):
    photo = office.course.platform.official_photos.create(student_number="007", image=files.save(a_jpeg(7)))
    office.person.enrolments.get().comparisons.create(photo=photo)
    assert office.url("picture", "official") in office.officer.get(office.url("attempt")).text
    assert office.officer.get(office.url("picture", "official")).content == a_jpeg(7)
    assert office.student.get(office.url("own-picture", "official")).status_code == 404
    office.student.get(office.url("own-case-file"))
    assert Entry.objects.filter(detail__startswith="official").count() == 1


def test_an_instructor_reads_decisions_but_no_face_and_no_reply(office):
    office.decide("asked", "Who was that?")
    office.reply(text="My carer")
    page = office.staff().get(office.url("attempt")).text
    assert "Who was that?" in page
    assert "My carer" not in page
    assert "/pictures/" not in page


def test_a_deleted_picture_is_said_to_be_gone(office):
    files.delete(office.frame.image)
    assert office.officer.get(office.url("picture", office.frame.pk)).status_code == 404
    Evidence.objects.update(image="")
    assert "This picture is no longer kept" in office.officer.get(office.url("attempt")).text


def test_the_page_says_what_was_allowed_outside_late_abandoned_and_ours(office):
    incidents = [("absent", 10, 30), ("extra_face", -50, 20)]
    attempt = an_attempt(office.exam, "m" * 200 + "e" * 9, incidents=incidents, allowances=["breaks"], abandoned=True)
    attempt.incidents.update(late=True)
    attempt.checks.create(refusal="ours")
    page = office.officer.get(office.url("attempt", attempt=attempt)).text
    for words in [
        "This was allowed",
        "before or after the attempt",
        "while offline",
        "never submitted",
        "failed to judge 9 s",
        "Check failed. Sameface did not answer in time",
        "Sitting 1 closed. The attempt ended.",
        "Same person throughout; identity not confirmed",
    ]:
        assert words in page


@pytest.mark.parametrize("marks", ["mu" * 5400, "m" * 100], ids=["hours", "days"])
def test_the_page_stays_light_for_three_flickering_hours_or_three_days(office, marks):
    ended = {} if len(marks) > 100 else {"ended_at": moment_of(START + 3 * 86400)}
    attempt = an_attempt(office.exam, marks, **ended)
    assert len(office.officer.get(office.url("attempt", attempt=attempt)).content) < 30_000


def test_an_attempt_that_never_began_has_a_page_and_a_case_file(office):
    empty = Attempt.objects.create(exam=office.exam, person=a_person(office.course), number=1)
    assert "No time has been recorded" in office.officer.get(office.url("attempt", attempt=empty)).text
    assert office.officer.get(office.url("case-file", attempt=empty)).status_code == 200


@given(st.lists(st.tuples(st.sampled_from(Mark), st.integers(1, 100_000)), min_size=1, max_size=30))
def test_every_run_shows_in_its_lane_where_it_happened(stretches):
    runs, end = [], 0
    for mark, seconds in stretches:
        runs.append(Run(end, end := end + seconds, mark))
    lanes = {lane.mark: lane for lane in lanes_of(flatten([runs], 0, end))}
    assert sum(lane.seconds for lane in lanes.values()) == end
    for run in runs:
        assert any(bar.left <= run.start * COLUMNS // end < bar.left + bar.width for bar in lanes[run.mark].bars)
    assert all(bar.left + bar.width <= COLUMNS and bar.height <= HEIGHT for it in lanes.values() for bar in it.bars)


def test_lengths_are_written_in_two_units():
    assert [*map(length, (0, 59, 60, 3661, 90000))] == ["0 s", "59 s", "1 min", "1 h 1 min", "1 d 1 h"]


def test_flag_rates_count_each_attempt_once_and_only_this_platform(office):
    twice = an_attempt(office.exam, incidents=[("absent", 0, 30), ("absent", 50, 30)])
    an_attempt(office.exam, **SWAP), an_attempt(office.exam), an_attempt(**SWAP)
    office.decide("referred"), office.decide("upheld"), office.decide("cleared", attempt=twice)
    rates = office.officer.get("/review/rates/").context["rates"]
    overall = rates.overall
    assert (overall.percent_flagged, overall.upheld, overall.cleared, overall.undecided) == (75, 1, 1, 1)
    assert [(kind, tally.flagged) for kind, tally in rates.by_kind] == [("Different person", 2), ("Absent", 1)]


def test_no_page_s_queries_grow_with_its_rows(office):
    exports = f"/exams/{office.exam.pk}/export/results.csv"

    def queries():
        counts = []
        for url in ("/review/", "/review/?show=all&q=a", "/review/rates/", office.url("attempt"), exports):
            with CaptureQueriesContext(connection) as captured:
                assert office.officer.get(url).status_code == 200
            counts.append(len(captured))
        return counts

    def grow(by):
        for n in range(by):
            attempt = an_attempt(an_exam(office.course) if n % 2 else office.exam, **SWAP)
            office.officer.post(office.url("assign", attempt=attempt), {"officer": office.another_officer().person.pk})
            start = START + office.attempt.incidents.count()
            keep(
                office.attempt, office.attempt.incidents.create(kind="absent", start=start, raised=start, end=start + 9)
            )
            office.attempt.checks.create()
            office.decide("asked"), office.reply()
        office.officer.get("/review/")  # shows the messages

    grow(1)
    few = queries()
    grow(5)
    assert queries() == few
    assert max(few) <= 30
