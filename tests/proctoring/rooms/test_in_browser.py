"""The LMS is another site here, and third-party cookies are blocked, as on a real phone."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests import needs
from tests.kit.browser import PHONE, STAND_IN, STUDENT, VISITOR, Instructor, Officer, press, shot, steer_camera
from tests.kit.posing import still
from tests.kit.servers import embedded_server

pytestmark = pytest.mark.xdist_group("rooms")


def portrait(person):
    return str(still(needs.shared_faces() / "pointing04" / person, 2, "centre"))


@pytest.fixture
def server(tmp_path):
    """Its own, since a switch changes the notice for everybody."""
    with embedded_server(tmp_path) as server:
        server.ask(f"""
            from pathlib import Path
            from sameface.demo.samples.rooms import switch_on
            from proctoring.enrolment.engine import current_engine
            from proctoring.recognition.judging.policy import DEFAULT_POLICY
            from proctoring.recognition.pipeline.photos import enrol_from_images
            from proctoring.recognition.vision.images import read_photo
            from tests.proctoring.rooms.scenes import an_enrolled_student
            switch_on(course := Course.objects.get())
            photo = read_photo(Path({portrait(STUDENT)!r}).read_bytes())
            elsewhere = course.platform.courses.create(lms_id="other")
            an_enrolled_student(elsewhere, enrol_from_images(current_engine(), DEFAULT_POLICY, [photo]), name="Earlier")
            Enrolment.objects.update(portrait="")
        """)
        yield server


def test_a_meeting_from_the_code_on_the_screen_to_the_register(new_page, server):
    instructor = Instructor(new_page(), server)
    instructor.page.get_by_role("link", name="Open Sameface").click()
    staff = instructor.tool
    staff.get_by_role("link", name="Attendance").click()
    for title in ("Lecture 1", "Lecture 2"):
        staff.get_by_label("Title").fill(title)
        press(staff, "Add the meeting")
        staff.get_by_role("link", name="Practice course").click()
    staff.get_by_role("link", name="Lecture 1").click()
    press(staff, "Show the code")
    expect(staff.locator("#code")).to_be_visible()
    shot(instructor.page, "rooms-code")

    phone = new_page(PHONE, camera={}, is_mobile=True, has_touch=True)
    screen = cv2.imdecode(np.frombuffer(staff.locator("#code").screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    phone.goto(first_code := cv2.QRCodeDetectorAruco().detectAndDecode(screen)[0])
    shot(phone, "rooms-log-in")
    phone.get_by_role("link", name="Go to the course").click()
    press(phone, "Be a student")
    phone.get_by_role("link", name="Open Sameface").click()
    with phone.context.expect_page() as opened:
        press(phone.frame_locator("#sameface"), "Go on to the face check")
    tab = opened.value
    press(tab, "I agree")
    expect(tab.get_by_role("button", name="Yes, start the camera")).to_be_visible()
    server.ask(f"""
        from tests.kit.sitter import gallery_of, portrait_of
        from proctoring.workflows.enrolling import enrol
        enrol(Person.objects.get(subject="student-1"), gallery_of({STUDENT!r}), portrait_of({STUDENT!r}))
        notice = Platform.objects.get().notices.latest("version")
        notice.platform.notices.create(version=notice.version + 1, text=notice.text, terms=notice.terms)
    """)
    tab.reload()
    expect(tab.get_by_text("Saying no now withdraws that consent")).to_be_visible()
    press(tab, "I agree")
    steer_camera(tab, person=STAND_IN)
    press(tab, "Start the camera")
    expect(tab.get_by_text("That did not work.")).to_be_visible()
    shot(tab, "rooms-refused")
    steer_camera(tab, person=STUDENT)
    press(tab, "Try again")
    expect(tab.get_by_role("heading", name="You are checked in")).to_be_visible()
    shot(tab, "rooms-checked-in")
    assert tab.evaluate("scriptedCamera.tracks.every(track => track.readyState === 'ended')")
    expect(staff.locator("#present")).to_have_text("1")
    for _ in range(15):
        if (status := phone.goto(first_code).status) == 410:
            break
        phone.wait_for_timeout(1000)
    assert status == 410
    press(staff, "Close check-in")
    expect(staff.get_by_role("row", name="Demo student 1")).to_contain_text("Phone check-in")

    staff.get_by_role("link", name="Practice course").click()
    staff.get_by_role("link", name="Lecture 2").click()
    room = np.hstack([cv2.imread(portrait(who)) for who in (VISITOR, STUDENT, STAND_IN)])
    photo = {"name": "room.jpg", "mimeType": "image/jpeg", "buffer": cv2.imencode(".jpg", room)[1].tobytes()}
    staff.get_by_label("Photos of the room").set_input_files(photo)
    press(staff, "Find the faces")
    expect(staff.get_by_label("Face 2", exact=True)).to_have_value("Demo student 1")
    staff.locator(".room g rect").first.click()
    expect(staff.get_by_label("Face 1", exact=True)).to_be_focused()
    press(staff, "Record as present")
    expect(staff.get_by_role("row", name="Demo student 1")).to_contain_text("Room photo")

    officer = Officer(new_page(), server).tool
    officer.get_by_role("link", name="Students", exact=True).click()
    officer.get_by_role("link", name="Likely pairs").click()
    officer.get_by_role("link", name="Earlier and Demo student 1").click()
    officer.get_by_label("Different people").check()
    officer.get_by_label("Reason").fill("Twins")
    press(officer, "Record the ruling")
    expect(officer.get_by_role("row", name="Earlier")).to_contain_text("Different people")
    assert "Traceback" not in server.logs()
