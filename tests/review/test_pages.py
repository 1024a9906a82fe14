"""The queue, the attempt's page and the flag rates."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from proctoring.attempts.models import Attempt, Basis, Evidence
from proctoring.attempts.timeline import Mark, Run, flatten, moment_of
from proctoring.audit.models import Entry
from proctoring.review.chart import COLUMNS, HEIGHT, lanes_of
from proctoring.review.wording import length
from proctoring.vault import files
from tests.kit.rows import START, a_person, an_attempt, an_exam
from tests.review.desk import SWAP, a_jpeg, keep


def test_the_queue_is_worst_first_and_incomplete_attempts_are_listed_apart(desk):
    short, long = (an_attempt(desk.exam, incidents=[("absent", 10, seconds)]) for seconds in (30, 60))
    declined = an_attempt(desk.exam, basis=Basis.DECLINED)
    an_attempt(desk.exam)
    assert desk.officer.get("/").url == "/review/"
    assert desk.listed() == [desk.attempt, long, short]
    assert desk.listed(show="incomplete") == [declined]
    assert len(desk.listed(show="all")) == 5


def test_the_queue_is_narrowed_by_words_student_exam_incident_and_assignee(desk):
    other = an_attempt(an_exam(desk.course, title="Algebra"), incidents=[("absent", 10, 30)])
    desk.officer.post(desk.url("assign"), {"officer": desk.officer.person.pk})
    for query in [{"q": "student ADA"}, {"q": "007"}, {"student": desk.person.pk}, {"assigned": "me"}]:
        assert desk.listed(**query) == [desk.attempt]
    for query in [{"q": "algeb"}, {"exam": other.exam_id}, {"kind": "absent"}, {"assigned": "nobody"}]:
        assert desk.listed(**query) == [other]
    assert desk.listed(q="%") == []
    nonsense = {"show": "x", "q": "\0", "exam": "9" * 30, "student": "x", "page": "-1"}
    assert "was not understood" in desk.officer.get("/review/", nonsense).text


def test_a_student_flagged_twice_is_pointed_out(desk):
    an_attempt(an_exam(desk.course), person=desk.person, **SWAP)
    assert "2 flagged attempts" in desk.officer.get("/review/").text


def test_next_walks_the_queue_once_and_passes_over_a_colleague_s_case(desk):
    second, theirs, last = (an_attempt(desk.exam, **SWAP) for _ in range(3))
    desk.officer.post(desk.url("assign", attempt=theirs), {"officer": desk.another_officer().person.pk})
    desk.decide("cleared")
    led_to = [desk.officer.get(desk.url("next", attempt=attempt)).url for attempt in (desk.attempt, second, last)]
    assert led_to == [desk.url("attempt", attempt=second), desk.url("attempt", attempt=last), "/review/"]


def test_each_view_of_a_face_is_logged_and_never_cached(desk):
    for _ in range(2):
        response = desk.officer.get(desk.url("picture", desk.frame.pk))
    assert response.content == a_jpeg()
    assert "no-store" in response["Cache-Control"]
    assert Entry.objects.filter(action="viewed_face", actor=desk.officer.person, subject=desk.person).count() == 2


def test_a_picture_is_not_reached_through_another_attempt(desk):
    foreign = an_attempt()
    for key in (keep(foreign).pk, f"check-{foreign.checks.create(portrait=files.save(a_jpeg())).pk}", "check-x"):
        assert desk.officer.get(desk.url("picture", key)).status_code == 404


def test_the_official_photo_is_shown_to_staff_and_not_to_whoever_gave_its_number(desk):
    photo = desk.course.platform.official_photos.create(student_number="007", image=files.save(a_jpeg(7)))
    desk.person.enrolments.get().comparisons.create(photo=photo)
    assert desk.url("picture", "official") in desk.officer.get(desk.url("attempt")).text
    assert desk.officer.get(desk.url("picture", "official")).content == a_jpeg(7)
    assert desk.student.get(desk.url("own-picture", "official")).status_code == 404
    desk.student.get(desk.url("own-case-file"))
    assert Entry.objects.filter(detail__startswith="official").count() == 1


def test_an_instructor_reads_decisions_but_no_face_and_no_reply(desk):
    desk.decide("asked", "Who was that?")
    desk.reply(text="My carer")
    page = desk.staff().get(desk.url("attempt")).text
    assert "Who was that?" in page
    assert "My carer" not in page
    assert "/pictures/" not in page


def test_a_deleted_picture_is_said_to_be_gone(desk):
    files.delete(desk.frame.image)
    assert desk.officer.get(desk.url("picture", desk.frame.pk)).status_code == 404
    Evidence.objects.update(image="")
    assert "This picture is no longer kept" in desk.officer.get(desk.url("attempt")).text


def test_the_page_says_what_was_allowed_outside_late_abandoned_and_ours(desk):
    incidents = [("absent", 10, 30), ("extra_face", -50, 20)]
    attempt = an_attempt(desk.exam, "m" * 200 + "e" * 9, incidents=incidents, allowances=["breaks"], abandoned=True)
    attempt.incidents.update(late=True)
    attempt.checks.create(refusal="ours")
    page = desk.officer.get(desk.url("attempt", attempt=attempt)).text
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
def test_the_page_stays_light_for_three_flickering_hours_or_three_days(desk, marks):
    ended = {} if len(marks) > 100 else {"ended_at": moment_of(START + 3 * 86400)}
    attempt = an_attempt(desk.exam, marks, **ended)
    assert len(desk.officer.get(desk.url("attempt", attempt=attempt)).content) < 30_000


def test_an_attempt_that_never_began_has_a_page_and_a_case_file(desk):
    empty = Attempt.objects.create(exam=desk.exam, person=a_person(desk.course), number=1)
    assert "No time has been recorded" in desk.officer.get(desk.url("attempt", attempt=empty)).text
    assert desk.officer.get(desk.url("case-file", attempt=empty)).status_code == 200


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


def test_flag_rates_count_each_attempt_once_and_only_this_platform(desk):
    twice = an_attempt(desk.exam, incidents=[("absent", 0, 30), ("absent", 50, 30)])
    an_attempt(desk.exam, **SWAP), an_attempt(desk.exam), an_attempt(**SWAP)
    desk.decide("referred"), desk.decide("upheld"), desk.decide("cleared", attempt=twice)
    rates = desk.officer.get("/review/rates/").context["rates"]
    overall = rates.overall
    assert (overall.percent_flagged, overall.upheld, overall.cleared, overall.undecided) == (75, 1, 1, 1)
    assert [(kind, tally.flagged) for kind, tally in rates.by_kind] == [("Different person", 2), ("Absent", 1)]


def test_no_page_s_queries_grow_with_its_rows(desk):
    exports = f"/exams/{desk.exam.pk}/export/results.csv"

    def queries():
        counts = []
        for url in ("/review/", "/review/?show=all&q=a", "/review/rates/", desk.url("attempt"), exports):
            with CaptureQueriesContext(connection) as captured:
                assert desk.officer.get(url).status_code == 200
            counts.append(len(captured))
        return counts

    def grow(by):
        for n in range(by):
            attempt = an_attempt(an_exam(desk.course) if n % 2 else desk.exam, **SWAP)
            desk.officer.post(desk.url("assign", attempt=attempt), {"officer": desk.another_officer().person.pk})
            start = START + desk.attempt.incidents.count()
            keep(desk.attempt, desk.attempt.incidents.create(kind="absent", start=start, raised=start, end=start + 9))
            desk.attempt.checks.create()
            desk.decide("asked"), desk.reply()
        desk.officer.get("/review/")  # shows the messages

    grow(1)
    few = queries()
    grow(5)
    assert queries() == few
    assert max(few) <= 30
