import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from lti.claims import Claims
from lti.polls import take_students
from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.arrivals import Arrival
from proctoring.enrolment.models import Enrolment
from proctoring.people.groups import GroupLimit, set_groups
from proctoring.people.models import Role
from proctoring.planning.models import ListArrival, PracticeRun
from proctoring.planning.readiness import Readiness, students_of
from proctoring.workflows.retention import apply_retention
from proctoring.workflows.roster import note_staff
from proctoring.workflows.stages import Captured, CheckFlow
from tests.kit.rows import a_course, a_person, an_exam, signed_in
from tests.stored_data.lives import random_gallery


def test_each_count_leads_to_those_who_are_missing_from_it(office):
    office.student("a")
    office.student("b", "consented")
    office.student("c", "consented", "enrolled")
    office.student("d", "consented", "confirmed")
    office.student("e", "consented", "confirmed", "practised")
    office.student("no", "declined")
    office.student("exempt").accommodations.create(allowance="no_biometrics")
    page = office.page()
    assert page.context["rows"][0].steps == [
        ("consented", 4, 1),
        ("enrolled", 3, 2),
        ("confirmed", 2, 3),
        ("practised", 1, 4),
    ]
    missing = {"consented": "a", "enrolled": "a b", "confirmed": "a b c", "practised": "a b c d"}
    for show, names in (missing | {"declined": "no", "exempt": "exempt"}).items():
        assert f"/coming/{office.exam.pk}/?show={show}" in page.text
        assert office.listed(show=show) == names.split()


def test_a_new_notice_needs_a_new_consent_but_a_no_stands(office):
    office.student("yes", "consented")
    office.student("no", "declined")
    office.platform.notices.create(version=9, text="New words")
    assert (office.listed(show="consented"), office.listed(show="declined")) == (["yes"], ["no"])


def test_the_exempt_are_those_whom_this_exam_would_not_check(office):
    resit = office.exam_in(40)
    office.student("campus").accommodations.create(allowance="on_campus", course=office.course)
    office.student("resit").accommodations.create(allowance="no_biometrics", course=office.course, exam=resit)
    office.student("breaks").accommodations.create(allowance="breaks")
    a_person(office.course, None, same_as=office.student("linked")).accommodations.create(allowance="no_biometrics")
    office.student("unseen", student_number="S1")
    WaitingAccommodation.objects.create(platform=office.platform, student_number="s1", allowance="no_biometrics")
    assert office.listed(show="exempt") == ["campus", "linked", "unseen"]
    assert office.listed(resit, show="exempt") == ["campus", "linked", "resit", "unseen"]
    on_the_class_list = students_of(office.course).filter(readiness=Readiness.NOT_NEEDED)
    assert [person.name for person in on_the_class_list] == ["campus", "linked", "unseen"]


@pytest.mark.parametrize("passes", [True, False])
def test_a_passed_practice_run_counts_for_thirty_days_and_is_then_deleted(office, passes):
    flow = CheckFlow(Arrival(office.student("a", "consented").pk, "laptop"))
    flow.finish(flow.begin(flow.locate()), Captured(random_gallery("a") if passes else None, "", b"jpeg"))
    assert office.listed(show="practised") == ([] if passes else ["a"])
    PracticeRun.objects.update(passed_at=timezone.now() - timedelta(days=31))
    assert office.listed(show="practised") == ["a"]
    apply_retention()
    assert not PracticeRun.objects.exists()


def test_a_check_passed_in_another_quiz_is_as_good_as_practice(office):
    student = office.student("a", "consented", "enrolled")
    flow = CheckFlow(Arrival(student.pk, "laptop", an_exam(office.course).attempts.create(person=student, number=1).pk))
    Enrolment.objects.update(gallery=random_gallery("a").to_bytes())
    flow.finish(flow.begin(flow.locate()), Captured(random_gallery("a"), "", b"jpeg"))
    assert office.listed(show="practised") == []


def test_exams_come_soonest_first_and_one_with_no_dates_stays(office):
    office.exam_in(-1, title="Closed")
    office.exam_in(1, title="Off", enabled=False)
    office.exam_in(1, a_course(), title="Abroad")
    office.exam_in(-1, title="Open", closes_at=timezone.now() + timedelta(days=1))
    office.exam_in(20, title="Later")
    an_exam(office.course, title="A quiz at any time")

    def titles(**query):
        return [exam.title for exam in office.page(**query).context["page"]]

    assert titles() == ["Open", "Algebra", "Later", "A quiz at any time"]
    assert (titles(when="7"), titles(when="none")) == (["Open", "Algebra"], ["A quiz at any time"])


def test_an_instructor_counts_sees_and_reminds_only_their_own_groups(office):
    own, _other = office.student("own"), office.student("other")
    set_groups(office.course, {own.pk: ["1"]})
    instructor = a_person(office.course, Role.INSTRUCTOR)
    note_staff(office.course, instructor, Role.INSTRUCTOR, GroupLimit(None, {office.exam.lms_id: ["1"]}))
    client = signed_in(instructor, office.course, Role.INSTRUCTOR)
    assert office.page(client).context["rows"][0].cohort.students == {own.pk}
    assert office.listed(client=client) == ["own"]
    assert "1 student will be reminded" in office.remind(client=client).text
    assert office.listed(reminder="waiting") == ["own"]


def test_the_page_says_how_far_a_class_list_can_be_trusted(office):
    assert "No class list has come" in office.page().text
    assert "the peak may be higher" in office.page().text
    take_students(office.course, Claims({"students": {"7": {"name": "Sent by Moodle"}}}))
    assert office.listed() == ["Sent by Moodle"]
    assert not re.search("No class list|The class list|may be higher", office.page().text)
    ListArrival.objects.update(at=datetime(2024, 6, 3, 12, tzinfo=UTC))
    assert "The class list is from 3 Jun 2024" in office.page().text


def test_more_exams_take_no_more_queries(office, django_assert_max_num_queries):
    for days in range(1, 20):
        a_person(office.exam_in(days, a_course(office.platform)).course)
    with django_assert_max_num_queries(35):
        assert len(office.page().context["rows"]) == 20
