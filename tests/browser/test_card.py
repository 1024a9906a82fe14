"""A student and a stand-in show the student's card, and an officer rules by keyboard."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from proctoring.recognition.vision.images import encode_jpeg
from tests.kit.browser import LAPTOP, PHONE, STAND_IN, STUDENT, Instructor, Officer, Student, press, shot
from tests.kit.cards import held_up, printed
from tests.kit.posing import still
from tests.kit.servers import embedded_server
from tests.kit.sitter import folder_of


@pytest.fixture
def server(tmp_path):
    """Its own, since asking for cards changes every student's way in."""
    with embedded_server(tmp_path) as server:
        server.ask("Platform.objects.update(asks_for_card=True)")
        yield server
        assert "Traceback" not in server.logs(), server.logs()


def test_staff_confirm_a_card_by_keyboard_and_a_stand_in_comes_first(server, new_page, engine):
    dice = np.random.default_rng(1)
    card = printed(engine, still(folder_of(STUDENT), 2, "centre"), "Demo student 7", "7", dice)
    behind = (cv2.imread(str(still(folder_of(face), 1, "centre"))) for face in (STUDENT, STAND_IN))
    own, borrowed = (encode_jpeg(held_up(card, face, (640, 480), dice, 1, 0.5), 640, 90) for face in behind)
    instructor = Instructor(new_page(), server)
    quiz = instructor.proctor_a_new_quiz()
    student = Student(new_page(camera={"card": own}), server, 7)
    stand_in = Student(new_page(PHONE, camera={"person": STAND_IN}), server, 8)

    student.open_quiz(quiz)
    for button in ("I agree", "Use the camera", "Go on", "Yes, start the camera"):
        student.tool.get_by_role("button", name=button, exact=True).wait_for()
        shot(student.page, f"card-before-{button}")
        press(student.tool, button)
    expect(student.quiz.get_by_text("Question 1 of 3")).to_be_visible()

    stand_in.page.get_by_role("link", name="Open Sameface").click()
    press(stand_in.tool, "I agree")
    press(stand_in.tool, "Use the camera")
    expect(stand_in.tool.get_by_role("status")).to_contain_text("No card is in view")
    shot(stand_in.page, "card-filming")
    with stand_in.page.expect_file_chooser() as chooser:
        press(stand_in.tool, "Upload a photo")
    chooser.value.set_files({"name": "card.jpg", "mimeType": "image/jpeg", "buffer": borrowed})
    for button in ("Go on", "Yes, start the camera"):
        press(stand_in.tool, button)
    expect(stand_in.tool.get_by_role("heading", name="You are ready")).to_be_visible()
    student.submit()
    expect(instructor.row_of(student, quiz)).to_contain_text("identity not confirmed")
    shot(instructor.page, "card-exam")

    late = Student(new_page(camera={}), server, 9)
    late.page.route("**/card/*", lambda route: route.continue_(headers={"Sameface-Token": "of an ended session"}))
    late.page.get_by_role("link", name="Open Sameface").click()
    for button in ("I agree", "Use the camera"):
        press(late.tool, button)
    expect(late.tool.get_by_role("heading", name="This page has expired")).to_be_visible()

    officer = Officer(new_page(), server)
    tool = officer.tool
    tool.get_by_role("link", name="Students").click()
    expect(tool.get_by_text("2 are waiting")).to_be_visible()
    shot(officer.page, "card-queue")
    tool.get_by_role("link", name="Start with the first").click()
    officer.page.set_viewport_size(PHONE)
    expect(tool.get_by_alt_text("The picture from enrolment")).to_have_css("object-fit", "contain")  # so no face is cut
    tool.get_by_alt_text("The picture from enrolment").scroll_into_view_if_needed()
    shot(officer.page, "card-ruling")
    officer.page.set_viewport_size(LAPTOP)
    for key, name, finding in [
        ("x", stand_in.name, "portrait did not match"),
        ("u", student.name, "portrait matched"),
        ("n", stand_in.name, "Barcode has another number"),
        ("c", student.name, "portrait matched"),
    ]:
        expect(tool.locator("h1")).to_contain_text(name)
        expect(tool.get_by_text(finding)).to_be_visible()
        officer.frame.wait_for_load_state()
        shot(officer.page, f"card-ruling-{key}")
        officer.page.keyboard.press(key)
    expect(tool.get_by_role("status")).to_contain_text(f"{student.name} is confirmed")
    expect(instructor.row_of(student, quiz).get_by_role("cell").last).to_have_text("Clear Same person throughout")
    expect(instructor.tool.get_by_text("confirmed identity: 1 of 1")).to_be_visible()
