import csv
import io

import pytest
from django.urls import reverse
from openpyxl import load_workbook

from proctoring.audit.models import Action, Entry
from proctoring.people.models import Grant, Role
from proctoring.rooms.models import Presence, RoomPhoto
from proctoring.rooms.register import OwnLine, mark_present
from proctoring.workflows.platform_settings import set_switches
from tests.kit.forms import hidden_fields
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
    instructor_of(meeting.course).post(reverse("teaching:register", args=[meeting.pk]), ticks)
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
    text, book = (
        client.get(reverse("teaching:export-register", args=[meeting.pk, kind])).content for kind in ("csv", "xlsx")
    )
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
        signed_in(person, meeting.course, Role.STUDENT).get(reverse("teaching:attendance")).text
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
        assert "40 of 40 present" in client.get(reverse("teaching:register", args=[meeting.pk])).text


def logged(action):
    entries = Entry.objects.filter(action=action).order_by("pk")
    return [(entry.actor, entry.subject, [(each["old"], each["new"]) for each in entry.changes]) for entry in entries]


def test_the_list_of_meetings_counts_a_student_who_has_left_as_the_register_does(meeting):
    students = [a_person(meeting.course) for _ in range(3)]
    mark_present(meeting, [student.pk for student in students], Presence.Way.PHONE)
    students[0].memberships.all().delete()
    a_person(meeting.course)
    staff = instructor_of(meeting.course)
    assert "3 of 4" in staff.get(reverse("teaching:meetings", args=[meeting.course_id])).text
    assert "3 of 4" in staff.get(reverse("teaching:register", args=[meeting.pk])).text


def test_each_change_to_a_register_is_logged_with_what_it_replaced(meeting):
    student, staff = a_person(meeting.course), a_person(meeting.course, Role.INSTRUCTOR)
    client, url = signed_in(staff, meeting.course, Role.INSTRUCTOR), reverse("teaching:register", args=[meeting.pk])
    mark_present(meeting, [student.pk], Presence.Way.PHONE)
    for ticks in [{"was": student.pk}] * 2 + [{"present": student.pk}] * 2:
        client.post(url, ticks)
    assert logged(Action.CHANGED_REGISTER) == [
        (student, student, [("No", "Phone check-in")]),
        (staff, student, [("Phone check-in", "No")]),
        (staff, student, [("No", "Ticked by staff")]),
    ]


def test_a_meetings_life_is_logged_under_its_own_verbs(meeting):
    staff = instructor_of(meeting.course)
    staff.post(reverse("teaching:meetings", args=[meeting.course_id]), {"title": "Lecture 2", "day": "2030-03-05"})
    staff.post(reverse("teaching:meeting-details", args=[meeting.pk]), {"title": "Exam", "day": "2030-03-04"})
    staff.post(reverse("teaching:delete-meeting", args=[meeting.pk]))
    verbs = [entry.get_action_display() for entry in Entry.objects.order_by("pk")]
    assert verbs == ["Created a meeting", "Changed a meeting", "Deleted a meeting"]
    assert logged(Action.CHANGED_MEETING)[0][2] == [("Lecture 1", "Exam")]


def test_a_stale_change_to_a_meeting_is_refused_once_and_keeps_what_was_typed(meeting):
    staff, url = instructor_of(meeting.course), reverse("teaching:meeting-details", args=[meeting.pk])
    stale = hidden_fields(staff.get(url), "Save") | {"title": "Mine", "day": "2030-03-04"}
    instructor_of(meeting.course).post(url, {"title": "Lecture 1", "day": "2030-04-01"})
    refusal = staff.post(url, stale)
    assert "Date: 2030-04-01" in refusal.text
    assert 'value="Mine"' in refusal.text
    assert meeting.course.meetings.get().title == "Lecture 1"
    staff.post(url, stale | hidden_fields(refusal, "Save"))
    assert meeting.course.meetings.get().title == "Mine"


@pytest.fixture
def invigilator(meeting):
    """A student of the course, with two more accounts in it."""
    main = a_person(meeting.course)
    a_person(meeting.course, same_as=main)
    return a_person(meeting.course, grant=Grant.Kind.INVIGILATOR, same_as=main)


def test_a_student_who_invigilates_cannot_tick_any_account_of_their_own(meeting, invigilator):
    classmate = a_person(meeting.course)
    ticks = {"present": list(meeting.course.memberships.values_list("person", flat=True))}
    page = signed_in(invigilator).post(reverse("teaching:register", args=[meeting.pk]), ticks, follow=True)
    assert ways(meeting) == {classmate.pk: "hand"}
    assert "apart from your own line" in page.text
    assert page.text.count("This is you") == 3
    with pytest.raises(OwnLine):
        mark_present(meeting, [invigilator.same_as_id], Presence.Way.HAND, invigilator)


def test_a_student_who_invigilates_keeps_their_check_in_when_they_save_the_register(meeting, invigilator):
    mark_present(meeting, [invigilator.pk], Presence.Way.PHONE)
    client, url = signed_in(invigilator), reverse("teaching:register", args=[meeting.pk])
    assert "The register is saved." in client.post(url, hidden_fields(client.get(url), "Save"), follow=True).text
    assert ways(meeting) == {invigilator.pk: "phone"}


def test_a_student_who_invigilates_cannot_name_themselves_in_a_photo(meeting, invigilator):
    set_switches(meeting.course.platform, None, room_photos=True, duplicate_search=False)
    photo = meeting.photos.create(uploaded_by=invigilator, state=RoomPhoto.State.LABELLED)
    photo.sightings.create(person=invigilator, box=[0, 0, 9, 9])
    page = signed_in(invigilator).post(
        reverse("teaching:photo", args=[meeting.pk, photo.pk]), {"face1": invigilator.name}
    )
    assert "your own name is left out" in page.text
    assert ways(meeting) == {}
