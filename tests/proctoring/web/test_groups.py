"""Staff who are limited to some groups, and staff whose role has ended."""

from types import SimpleNamespace

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from proctoring import access
from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.models import Accommodation
from proctoring.people.groups import OTHER_EXAMS, GroupLimit, set_groups
from proctoring.people.models import Grant, Role
from proctoring.people.visitors import Right, visitor_in
from proctoring.review.tokens import make_token
from proctoring.workflows.roster import note_staff, restate_staff
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def w():
    course = a_course()
    exam, teacher = an_exam(course), a_person(course, Role.INSTRUCTOR)
    ours, theirs = (a_person(course, name=f"In {group}", student_number=f"{group}100") for group in "AB")
    set_groups(course, {ours.pk: ["a"], theirs.pk: ["b"]})
    note_staff(course, teacher, Role.INSTRUCTOR, GroupLimit(["a"]))
    client = signed_in(teacher, course, Role.INSTRUCTOR)
    own, other = an_attempt(exam=exam, person=ours), an_attempt(exam=exam, person=theirs)
    meeting = course.meetings.create(title="Lecture", day=timezone.localdate())
    secret = make_token(teacher, visitor_in(client.session), "Mine", "read", None, 7)
    api = Client(headers={"Authorization": f"Bearer {secret}"})
    return SimpleNamespace(**locals())


def seen(w):
    return set(access.attempts(visitor_in(w.client.session), Right.SEE_RESULTS))


def test_pages_and_exports_name_only_the_students_of_ones_own_groups(w):
    for person in (w.ours, w.theirs):
        Accommodation.objects.create(person=person, course=w.course, allowance="breaks")
    for url in [
        reverse("teaching:exam", args=[w.exam.pk]),
        reverse("teaching:board", args=[w.exam.pk]),
        reverse("review:results", args=[w.exam.pk, "csv"]),
        reverse("teaching:exam-accommodations", args=[w.exam.pk]),
        reverse("teaching:course-accommodations", args=[w.course.pk]),
        reverse("teaching:register", args=[w.meeting.pk]),
        reverse("teaching:export-register", args=[w.meeting.pk, "csv"]),
        reverse("course_link:students", args=[w.course.pk]),
    ]:
        text = w.client.get(url).getvalue().decode()
        assert ("In A" in text, "In B" in text) == (True, False), url


def test_another_groups_attempt_is_not_found_by_page_action_or_token(w):
    assert w.client.get(reverse("review:attempt", args=[w.own.pk])).status_code == 200
    assert w.client.get(reverse("review:attempt", args=[w.other.pk])).status_code == 404
    assert w.client.post(reverse("review:decide", args=[w.other.pk])).status_code == 404
    assert [row["id"] for row in w.api.get("/api/v1/attempts/").json()["results"]] == [str(w.own.pk)]
    assert w.client.post(reverse("teaching:delete-meeting", args=[w.meeting.pk])).status_code == 403


def test_accommodations_that_wait_for_unknown_students_are_neither_shown_nor_added(w):
    WaitingAccommodation.objects.create(
        platform=w.course.platform, course=w.course, student_number="c777", allowance="breaks"
    )
    url = reverse("teaching:course-accommodations", args=[w.course.pk])
    assert "c777" not in w.client.get(url).text
    page = w.client.post(url, {"by_hand": 1, "student": "B100", "allowances": ["breaks"]})
    assert "not known to be in one of your groups" in page.text
    assert (WaitingAccommodation.objects.count(), Accommodation.objects.count()) == (1, 0)


def test_an_exam_may_have_a_limit_of_its_own(w):
    elsewhere = an_attempt(exam=an_exam(w.course), person=w.theirs)
    for limit, expected in [
        (GroupLimit(None, {w.exam.lms_id: ["a"]}), {w.own, elsewhere}),
        (GroupLimit(["a"], {w.exam.lms_id: None}), {w.own, w.other}),
        (GroupLimit(None, {w.exam.lms_id: ["b"], OTHER_EXAMS: []}), {w.other}),
        (GroupLimit([]), set()),
    ]:
        restate_staff(w.course, w.teacher.subject, Role.INSTRUCTOR, limit)
        assert seen(w) == expected


def test_a_limit_narrows_neither_a_grant_nor_another_course(w):
    other = an_attempt(exam=an_exam(a_course(w.course.platform)), person=w.theirs)
    Grant.objects.create(person=w.teacher, kind=Grant.Kind.OFFICER, course=other.exam.course)
    assert seen(w) == {w.own, other}
    Grant.objects.create(person=w.teacher, kind=Grant.Kind.OFFICER, course=w.course)
    assert seen(w) == {w.own, w.other, other}


def test_enrolments_to_rule_on_follow_the_limit(w):
    Grant.objects.create(person=w.teacher, kind=Grant.Kind.FACES)
    assert list(access.members(visitor_in(w.client.session), Right.SEE_FACES, Right.CHANGE_SETTINGS)) == [w.ours]


def test_an_open_session_and_a_token_follow_the_end_of_a_role(w):
    restate_staff(w.course, w.teacher.subject, Role.ASSISTANT, GroupLimit())
    assert w.client.get(reverse("teaching:exam", args=[w.exam.pk])).status_code == 200
    assert w.client.get(reverse("teaching:settings", args=[w.exam.pk])).status_code == 404
    restate_staff(w.course, w.teacher.subject, None, GroupLimit())
    assert w.client.get(reverse("teaching:exam", args=[w.exam.pk])).status_code == 404
    assert str(w.own.pk) not in w.api.get("/api/v1/attempts/").text
