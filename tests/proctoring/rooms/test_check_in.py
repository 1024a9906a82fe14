import time
import uuid

import pytest
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Allowance, Check
from proctoring.attempts.rules import RULES
from proctoring.people.models import Platform, Role
from proctoring.rooms import scans
from proctoring.rooms.models import Meeting
from proctoring.rooms.register import strike_off
from proctoring.workflows.check_ins import CheckIn
from proctoring.workflows.stages import Captured
from tests.kit.rows import a_course, a_person, signed_in
from tests.proctoring.rooms.scenes import agree, an_enrolled_student, gallery, instructor_of, template

FACES = gallery(template(1))
PASSED, REFUSED = Captured(FACES, "", b"a picture"), Captured(None, "not_recognised", b"a picture")


@pytest.fixture
def meeting(db):
    meeting = a_course().meetings.create(title="Lecture")
    scans.keep_open(Meeting.objects.all())
    return meeting


@pytest.fixture
def student(meeting):
    return an_enrolled_student(meeting.course, FACES)


@pytest.fixture
def check_in(meeting, student):
    return CheckIn(Arrival(student.pk, "phone"), meeting, scans.Scan(meeting.pk, int(time.time()) + 300))


def begin(check_in):
    """As the socket does."""
    return check_in.begin(place) if (place := check_in.locate()).may_try else None


def scan(client, meeting, age=0):
    code = scans.code_at(meeting.pk, time.time() - age)
    return client.get(reverse("student:scan", args=[meeting.pk, code]), follow=True)


@given(st.uuids(), st.integers(10**9, 3 * 10**9), st.integers(-60, 600))
def test_a_code_holds_for_ten_seconds_never_for_fifteen_and_only_in_its_meeting(meeting_id, shown, age):
    code = scans.code_at(meeting_id, shown)
    if not (10 < age < 15 or -5 < age < 0):
        assert scans.is_current(code, meeting_id, shown + age) == (0 <= age <= 10)
    assert not scans.is_current(code, uuid.UUID(int=meeting_id.int ^ 1), shown)


def test_an_old_code_is_refused_and_leaves_no_scan(meeting, student):
    phone = signed_in(student, meeting.course, Role.STUDENT)
    assert scan(phone, meeting, age=15).status_code == 410
    assert scans.COOKIE not in phone.cookies
    assert f"Check in as {student}" in scan(phone, meeting).text


def test_a_closed_check_in_gives_no_code_and_takes_none(meeting):
    staff, next_code = instructor_of(meeting.course), reverse("teaching:next-code", args=[meeting.pk])
    url = staff.post(next_code).json()["url"]
    assert Client().get(url).status_code == 302
    staff.post(reverse("teaching:code", args=[meeting.pk]), {"close": ""})
    assert staff.post(next_code).json() == {"open": False}
    assert Client().get(url).status_code == 410


def test_a_phone_with_no_login_is_sent_to_the_courses_link_which_must_be_on_the_platform(meeting):
    assert 'href="https://lms.example.org"' in scan(Client(), meeting).text
    staff, setting = instructor_of(meeting.course), reverse("teaching:course-link", args=[meeting.course_id])
    assert "must be on" in staff.post(setting, {"url": "https://lms.example.org.example.net/login"}).text
    staff.post(setting, {"url": "https://lms.example.org/mod/lti/view.php?id=7"})
    assert 'href="https://lms.example.org/mod/lti/view.php?id=7"' in scan(Client(), meeting).text


def test_a_launch_lands_on_the_check_in_and_hands_its_login_only_to_a_tab_that_scanned_lately(
    meeting, student, monkeypatch
):
    landing = signed_in(student, meeting.course, Role.STUDENT).get("/", follow=True)
    tab, hand_over = (
        Client(enforce_csrf_checks=True),
        (reverse("student:hand-over"), {"token": landing.context["token"]}),
    )
    assert tab.post(*hand_over).status_code == 403
    scan(tab, meeting)
    assert f"Check in as {student}" in tab.post(*hand_over).text
    assert tab.get(reverse("teaching:attendance")).status_code == 403
    later = time.time() + scans.SCAN_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert tab.post(*hand_over).status_code == 403


def test_only_a_passed_check_is_recorded_and_it_leaves_no_picture(check_in, tmp_path):
    stored = set(tmp_path.rglob("*"))
    for captured, stage in ((REFUSED, "check"), (PASSED, "present")):
        assert begin(check_in)
        check_in.finish(Check(), captured)
        assert check_in.locate().stage == stage
    assert set(tmp_path.rglob("*")) == stored
    assert not Check.objects.exists()


def test_a_first_enrolment_checks_the_student_in(check_in):
    agree(newcomer := a_person(check_in.meeting.course))
    check_in = CheckIn(Arrival(newcomer.pk, "phone"), check_in.meeting, check_in.scan)
    check_in.finish(begin(check_in), PASSED)
    assert (check_in.locate().stage, newcomer.enrolments.count()) == ("present", 1)


def test_tries_run_out_but_our_failures_use_none(check_in):
    begin(check_in)
    check_in.finish(Check(), Captured(None, Check.OURS, None))
    assert all(begin(check_in) for _ in range(RULES.most_tries))
    assert begin(check_in) is None
    assert check_in.locate().stage == "staff"


@pytest.mark.parametrize("event", ["withdraws", "closed", "struck off"])
def test_a_check_that_is_overtaken_records_nothing(check_in, student, event):
    begin(check_in)
    if event == "withdraws":
        agree(student, given=False)
    elif event == "closed":
        Meeting.objects.update(check_in_until=None)
    else:
        strike_off(check_in.meeting, [student.pk], a_person(check_in.meeting.course, Role.INSTRUCTOR))
    check_in.finish(Check(), PASSED)
    assert check_in.locate().stage in {"staff", "expired"}


def test_no_check_begins_after_the_scan_has_expired_or_for_a_student_without_biometrics(check_in, student):
    assert begin(CheckIn(check_in.arrival, check_in.meeting, scans.Scan(check_in.meeting.pk, 1))) is None
    student.accommodations.create(allowance=Allowance.NO_BIOMETRICS)
    assert begin(check_in) is None


def test_a_presence_only_platform_offers_no_check_in_and_closes_one_that_was_open(meeting, student):
    Platform.objects.update(presence_only=True)
    staff, phone = instructor_of(meeting.course), signed_in(student, meeting.course, Role.STUDENT)
    page = staff.post(reverse("teaching:code", args=[meeting.pk]), follow=True).text
    assert "no check-in by phone" in page
    assert "Show the code" not in page
    assert "Where phones log in" not in staff.get(reverse("teaching:meetings", args=[meeting.course_id])).text
    assert phone.get("/").url != reverse("student:check-in")
    assert scan(phone, meeting).status_code == 410


@pytest.mark.parametrize("on_a_linked_account", [False, True])
def test_a_student_without_biometrics_is_not_led_to_a_face_check(check_in, student, on_a_linked_account):
    course = check_in.meeting.course
    holder = a_person(course, same_as=student) if on_a_linked_account else student
    holder.accommodations.create(allowance=Allowance.NO_BIOMETRICS)
    assert signed_in(student, course, Role.STUDENT).get("/").url != reverse("student:check-in")
    assert check_in.locate().stage == "staff"


def test_no_face_is_enrolled_if_no_biometrics_is_given_while_the_camera_runs(check_in):
    agree(newcomer := a_person(check_in.meeting.course))
    check_in = CheckIn(Arrival(newcomer.pk, "phone"), check_in.meeting, check_in.scan)
    assert begin(check_in)
    newcomer.accommodations.create(allowance=Allowance.NO_BIOMETRICS)
    check_in.finish(Check(enrolling=True), PASSED)
    assert not newcomer.enrolments.exists()


def test_a_students_accommodations_reach_the_phones_check_and_its_words(check_in, student):
    phone = signed_in(student, check_in.meeting.course, Role.STUDENT)
    assert "nobody else in view" in scan(phone, check_in.meeting).text
    given = [Allowance.COMPANY, Allowance.COVERED_FACE, Allowance.NO_TURNS]
    for allowance in given:
        student.accommodations.create(allowance=allowance, course=check_in.meeting.course)
    assert "nobody else in view" not in scan(phone, check_in.meeting).text
    assert set(check_in.locate().allowances) == set(given)
