"""No dead end, and no way round the gate."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.kit.browser import PHONE, STAND_IN, STUDENT, Instructor, Student, press, shot

pytestmark = pytest.mark.xdist_group("ways-on")

STALL = """() => {
    const [send, held] = [WebSocket.prototype.send, []];
    WebSocket.prototype.send = function (data) { held.push(() => send.call(this, data)) };
    window.resume = () => { WebSocket.prototype.send = send; held.forEach((sending) => sending()) };
}"""


@pytest.fixture
def course(new_page, embedded):
    instructor = Instructor(new_page(), embedded)
    return instructor, instructor.proctor_a_new_quiz()


def assert_accessible(student, name):
    shot(student.page, name)
    result = Axe().run(student.frame)
    assert result.violations_count == 0, result.generate_report()


def test_by_keyboard_to_the_quiz_and_on_after_a_minute_without_a_camera(new_page, embedded, course):
    instructor, quiz = course
    student = Student(new_page(PHONE, camera={}), embedded)
    student.open_quiz(quiz)
    for button in ("I agree", "Yes, start the camera"):
        target = student.tool.get_by_role("button", name=button)
        expect(target).to_be_visible()
        assert_accessible(student, button)
        for _ in range(8):
            student.page.keyboard.press("Tab")
            if target.evaluate("button => button === document.activeElement"):
                break
        student.page.keyboard.press("Enter")
        expect(target).to_be_hidden()
        if button == "Yes, start the camera":
            prompt = student.tool.locator("#capture-prompt[aria-live]").element_handle()
            # A prompt is answered in under a second, which is as often as `expect` looks.
            prompt.owner_frame().wait_for_function("it => it.textContent.includes('left')", arg=prompt, polling=20)
            assert_accessible(student, "prompt")
    expect(student.tool.get_by_role("status")).to_have_text("Camera on")
    student.answer()
    assert_accessible(student, "sitting")

    student.camera(person=None)
    expect(student.tool.locator("#quiz-advice[aria-live]")).not_to_be_empty()
    student.frame.evaluate("scriptedCamera.error = 'NotFoundError'; scriptedCamera.tracks.forEach(t => t.stop())")
    expect(student.tool.get_by_text("No camera was found")).to_be_visible()
    expect(student.tool.get_by_role("button", name="Go on without a camera")).to_be_hidden()
    expect(student.tool.get_by_role("button", name="Go on without a camera")).to_be_visible()
    for way_out in ("Try the camera again", "Go on without a camera"):
        expect(student.tool.get_by_role("button", name=way_out)).to_be_in_viewport(ratio=1)
    assert_accessible(student, "camera-lost")
    embedded.ask(f"Attempt.objects.get(person__name={student.name!r}).messages.create(kind='answer', text='Hello')")
    expect(student.tool.get_by_text("Hello")).to_be_visible()
    for way_out in ("Try the camera again", "Go on without a camera", "OK"):
        expect(student.tool.get_by_role("button", name=way_out, exact=True)).to_be_in_viewport(ratio=1)
    press(student.tool, "OK")
    press(student.tool, "Go on without a camera")
    expect(student.tool.get_by_role("status")).to_have_text("Going on without the camera")
    student.submit(first_question=2)
    expect(instructor.row_of(student, quiz)).to_contain_text("without a working camera")


def test_each_camera_problem_has_its_own_advice_and_a_way_on(new_page, embedded, course):
    instructor, quiz = course
    student = Student(new_page(PHONE, camera={"error": "NotAllowedError"}), embedded)
    student.open_quiz(quiz)
    for button in ("I agree", "Yes, start the camera"):
        press(student.tool, button)
    expect(student.tool.get_by_text("The camera is blocked")).to_be_visible()
    assert_accessible(student, "camera-blocked")
    for error, advice in (("NotFoundError", "No camera was found"), ("NotReadableError", "Another program")):
        student.camera(error=error)
        press(student.tool, "Try the camera again")
        expect(student.tool.get_by_text(advice)).to_be_visible()
    press(student.tool, "Go on without a camera")
    student.submit()
    expect(instructor.row_of(student, quiz)).to_contain_text("Incomplete")


def test_declining_leads_to_the_quiz_with_the_camera_off(new_page, embedded, course):
    instructor, quiz = course
    student = Student(new_page(PHONE, camera={}), embedded)
    student.open_quiz(quiz)
    expect(student.tool.get_by_role("button", name="I agree")).to_be_visible()
    shot(student.page, "consent")
    press(student.tool, "I do not agree")
    expect(student.tool.get_by_role("heading", name="Staff will confirm who you are")).to_be_visible()
    assert_accessible(student, "declined")

    first_question = student.page.evaluate("JSON.parse(document.getElementById('shell').textContent).quiz")
    assert student.page.request.get(embedded.lms_url + first_question).status == 403
    press(student.tool, "Go on to the quiz")
    expect(student.quiz.get_by_text("Question 1 of 3")).to_be_visible()
    assert student.frame.evaluate("scriptedCamera.starts") == 0

    second_browser = Student(new_page(), embedded, student.number)
    assert second_browser.page.request.get(embedded.lms_url + first_question).status == 403
    student.submit()
    student.page.reload()
    expect(student.tool.get_by_role("heading", name="Your attempt has ended")).to_be_visible()
    expect(instructor.row_of(student, quiz)).to_contain_text("declined face checks")


def test_the_panel_tells_of_a_stalled_connection_and_what_happened_in_it_is_judged(new_page, embedded, course):
    instructor, quiz = course
    student = Student(new_page(camera={}), embedded)
    student.get_in(quiz)
    expect(student.tool.get_by_role("status")).to_have_text("Camera on")
    student.page.wait_for_timeout(3000)
    student.frame.evaluate(STALL)
    student.page.wait_for_timeout(2500)
    student.camera(person=STAND_IN)
    expect(student.tool.get_by_role("status")).to_contain_text("Reconnecting")
    student.page.wait_for_timeout(5000)
    student.camera(person=STUDENT)
    student.page.wait_for_timeout(1500)
    student.frame.evaluate("resume()")
    expect(student.tool.get_by_role("status")).to_have_text("Camera on")
    student.page.wait_for_timeout(6000)
    student.submit()
    expect(instructor.row_of(student, quiz)).to_contain_text("Flagged")


def test_somebody_else_at_a_shared_laptop_is_signed_out(new_page, embedded, course):
    student = Student(new_page(camera={}), embedded)
    student.open_quiz(course[1])
    expect(student.tool.get_by_text(f"You are answering as {student.name}.")).to_be_visible()
    page = student.frame.evaluate("JSON.parse(document.getElementById('page').textContent)")
    press(student.tool, "I am someone else")
    expect(student.tool.get_by_text("You are signed out of Sameface")).to_be_visible()
    assert student.page.request.post(embedded.url + page["withoutSocket"], form={"token": page["token"]}).status == 403
