import csv
import io

import pytest
from django.urls import reverse
from openpyxl import load_workbook

from proctoring.people.models import Role
from proctoring.rooms.models import Presence
from proctoring.rooms.register import mark_present
from tests.kit.rows import a_course, a_person, signed_in
from tests.proctoring.rooms.scenes import instructor_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def meeting():
    return a_course().meetings.create(title="Lecture 1", day="2030-03-04")


def ways(meeting):
    return dict(meeting.presences.values_list("person", "way"))


def test_saving_ticks_keeps_a_check_in_made_meanwhile_and_ignores_people_of_other_courses(meeting):
    ticked, unticked, meanwhile = (a_person(meeting.course).pk for _ in range(3))
    mark_present(meeting, [unticked, meanwhile], Presence.Way.PHONE)
    ticks = {"was": f"{unticked} ", "present": [ticked, a_person(a_course()).pk, "x"]}
    instructor_of(meeting.course).post(reverse("rooms:register", args=[meeting.pk]), ticks)
    assert ways(meeting) == {ticked: "hand", unticked: "", meanwhile: "phone"}


def test_the_first_way_of_being_present_stands(meeting):
    student = a_person(meeting.course).pk
    for way in (Presence.Way.PHONE, Presence.Way.PHOTO):
        mark_present(meeting, [student], way)
    assert ways(meeting) == {student: "phone"}


def test_both_exports_list_every_student_with_names_as_text(meeting):
    there = a_person(meeting.course, name="=1+1", student_number="007")
    a_person(meeting.course, name="Zoë")
    mark_present(meeting, [there.pk], Presence.Way.PHONE)
    client = instructor_of(meeting.course)
    text, book = (client.get(reverse("rooms:export", args=[meeting.pk, kind])).content for kind in ("csv", "xlsx"))
    assert [row[:6] for row in csv.reader(io.StringIO(text.decode("utf-8-sig")))][1:] == [
        ["Lecture 1", "2030-03-04", "'=1+1", "007", "Yes", "Phone check-in"],
        ["Lecture 1", "2030-03-04", "Zoë", "", "No", ""],
    ]
    cells = load_workbook(io.BytesIO(book)).active[2][2:5]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("007", "s"), ("Yes", "s")]


def test_a_student_sees_their_own_record_alone(meeting):
    there, away = a_person(meeting.course), a_person(meeting.course)
    a_course(meeting.course.platform).meetings.create(title="Elsewhere")
    mark_present(meeting, [there.pk], Presence.Way.PHOTO)
    mine, theirs = (
        signed_in(person, meeting.course, Role.STUDENT).get(reverse("rooms:attendance")).text
        for person in (there, away)
    )
    assert "Room photo" in mine
    assert "Not recorded" in theirs
    assert "Room photo" not in theirs
    assert "Elsewhere" not in mine


def test_the_register_takes_few_queries_however_long_it_is(meeting, django_assert_max_num_queries):
    staff = a_person(meeting.course, Role.INSTRUCTOR)
    mark_present(meeting, [a_person(meeting.course).pk for _ in range(40)], Presence.Way.HAND, staff)
    client = instructor_of(meeting.course)
    with django_assert_max_num_queries(20):
        assert "40 of 40 present" in client.get(reverse("rooms:register", args=[meeting.pk])).text
