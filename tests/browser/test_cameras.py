"""Cameras as they really fail. Each has a named cause and a way on."""

import cv2
import pytest
from playwright.sync_api import expect

from tests import needs
from tests.kit.browser import PATIENCE_MS, PHONE, STUDENT, Instructor, Student, launched, press, shot
from tests.kit.posing import Poser

pytestmark = pytest.mark.xdist_group("cameras")

WAKE_LOCKS = """window.wakeLocks = [];
    Object.defineProperty(navigator, "wakeLock", { value: { request: async () => {
        wakeLocks.push({ released: false, release() { this.released = true } });
        return wakeLocks.at(-1);
    } } })"""
SLEEP = """() => {
    const now = Date.now;
    Date.now = () => now() + 60_000;
    scriptedCamera.tracks.forEach((track) => track.stop());
    wakeLocks.forEach((lock) => lock.release());
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def course(new_page, embedded):
    instructor = Instructor(new_page(), embedded)
    return instructor, instructor.proctor_a_new_quiz()


def start(student, quiz):
    student.open_quiz(quiz)
    press(student.tool, "I agree")
    press(student.tool, "Yes, start the camera")


def status_of(student):
    return student.tool.locator("#status")


def test_a_dead_camera_is_passed_over_and_the_one_chosen_is_remembered_and_named(new_page, embedded, course):
    instructor, quiz = course
    devices = [
        {"label": "Dead", "error": "NotReadableError"},
        {"label": "Virtual", "empty": True},
        {"label": "<Webcam>"},
    ]
    student = Student(new_page(PHONE, camera={"devices": devices}), embedded)
    student.open_quiz(quiz)
    press(student.tool, "I agree")
    expect(student.tool.locator("#chooser:visible option:checked")).to_have_text("The usual one")
    press(student.tool, "Yes, start the camera")
    expect(student.tool.get_by_label("Camera", exact=True)).to_have_value("Virtual")
    student.tool.get_by_label("Camera", exact=True).select_option("<Webcam>")
    expect(student.tool.get_by_role("button", name="Yes, start the camera")).to_be_visible()
    expect(student.tool.locator("video")).to_be_visible()
    shot(student.page, "chooser")
    press(student.tool, "Yes, start the camera")
    expect(status_of(student)).to_have_text("Camera on")
    student.page.reload()
    expect(status_of(student)).to_have_text("Camera on")
    student.frame.wait_for_function("() => scriptedCamera.current?.label === '<Webcam>'")
    student.submit()
    instructor.row_of(student, quiz).get_by_role("link").click()
    expect(instructor.tool.get_by_text("named its camera")).to_contain_text("“<Webcam>”. That is only a hint")


@pytest.mark.parametrize(("fault", "cause"), [("muted", "sends no picture"), ("black", "picture is black")])
def test_in_the_check_a_track_with_no_picture_is_replaced_and_then_leads_on(fault, cause, new_page, embedded, course):
    student = Student(new_page(camera={fault: True}), embedded)
    start(student, course[1])
    expect(student.tool.get_by_role("heading", name=cause)).to_be_visible()
    assert student.frame.evaluate("scriptedCamera.starts") == 2
    shot(student.page, f"check-{fault}")
    press(student.tool, "Go on without a camera")
    expect(student.quiz.get_by_text("Question 1 of 3")).to_be_visible()


def test_in_the_quiz_a_camera_mends_itself_after_a_call_a_lock_and_a_sleep(new_page, embedded, course):
    page = new_page(PHONE, camera={})
    page.context.add_init_script(WAKE_LOCKS)
    student = Student(page, embedded)
    student.get_in(course[1])
    for fault, cause in (("black", "picture is black"), ("muted", "sends no picture")):
        expect(status_of(student)).to_have_text("Camera on")
        student.camera(**{fault: True})
        student.frame.evaluate(f"scriptedCamera.tracks.at(-1).{fault} = true")
        expect(student.tool.get_by_role("heading", name=cause)).to_be_in_viewport(ratio=1)
        starts = student.frame.evaluate("scriptedCamera.starts")
        press(student.tool, "Try the camera again")
        student.frame.wait_for_function(f"() => scriptedCamera.starts > {starts}")
        shot(page, f"quiz-{fault}")
        student.camera(**{fault: False})
    expect(status_of(student)).to_have_text("Camera on")

    page.set_viewport_size({"width": PHONE["height"], "height": PHONE["width"]})
    with page.expect_websocket() as reconnected:
        student.frame.evaluate(SLEEP)
    reconnected.value.wait_for_event("framereceived", lambda text: '"judged": true' in text)
    assert student.frame.evaluate("wakeLocks.filter((lock) => !lock.released).length") == 1
    student.submit()
    assert embedded.ask(f"answer = Sitting.objects.filter(attempt__person__name={student.name!r}).count()") == 1


def test_a_second_tab_does_not_make_sameface_seem_slow(new_page, embedded, course):
    student = Student(new_page(camera={}), embedded)
    student.get_in(course[1])
    tabs = [student.page, student.page.context.new_page()]
    tabs[1].goto(student.page.url)
    expect(tabs[1].frame_locator("#quiz").get_by_text("Question 1 of 3")).to_be_visible()
    for _ in range(8):
        student.page.wait_for_timeout(1000)
        assert [tab.frame_locator("#sameface").locator("#status").inner_text() for tab in tabs] == ["Camera on"] * 2


def test_a_whole_sitting_on_chromiums_own_capture_device(browser, embedded, course, tmp_path):
    """Through the real getUserMedia and its permission. A film cannot follow prompts, so the student need not turn."""
    instructor, quiz = course
    camera, film = Poser(needs.shared_faces() / "pointing04" / STUDENT, 0), tmp_path / "film.y4m"
    with film.open("wb") as file:
        file.write(b"YUV4MPEG2 W480 H360 F2:1 Ip A1:1 C420jpeg\n")
        for _ in range(240):
            file.write(b"FRAME\n" + cv2.cvtColor(camera.picture("centre", 480), cv2.COLOR_BGR2YUV_I420).tobytes())
    flags = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"
    with launched(browser.browser_type, *flags) as filming:
        student = Student(filming.new_context().new_page(), embedded)
        student.page.set_default_timeout(PATIENCE_MS)
        student.open_quiz(quiz)
        press(student.tool, "I agree")
        embedded.ask(f"""
            for allowance in ("no_turns", "no_flash"):
                Person.objects.get(name={student.name!r}).accommodations.create(allowance=allowance)
        """)
        press(student.tool, "Yes, start the camera")
        expect(student.tool.get_by_role("heading", name="The camera is blocked")).to_be_visible()
        student.page.context.grant_permissions(["camera"])
        press(student.tool, "Try the camera again")
        expect(status_of(student)).to_have_text("Camera on")
        student.page.wait_for_timeout(15_000)
        student.submit()
    expect(instructor.row_of(student, quiz).locator(".badge")).to_have_text("Clear")
