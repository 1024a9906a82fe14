import time

import pytest
from playwright.sync_api import expect

from proctoring.attempts.rules import RULES
from tests.kit.browser import STAND_IN, press
from tests.lti.canvas.campus import CanvasUser, Sitting, Teacher, connect, each, look, results_of
from tests.lti.canvas.fake.http import Reply

pytestmark = pytest.mark.xdist_group("canvas")

STOP_FILMING_ON_CLICK = """() => addEventListener("click", () => {
  for (const track of scriptedCamera.tracks) track.enabled = false;
})"""


def test_honest_swapped_closed_borrowed_and_second_attempts_in_both_kinds_of_quiz(new_page, embedded, canvas):
    connect(new_page(), embedded, canvas)
    course = canvas.add_course()
    quizzes = [course.add_quiz("classic", "Midterm"), course.add_quiz("new", "Final")]
    course.add_quiz("classic", "Warm-up", graded=False)
    teacher = Teacher(new_page(), canvas, course)
    teacher.proctor(*quizzes)
    students = [CanvasUser(new_page(camera={}), canvas, course) for _ in range(3)]
    borrower = CanvasUser(new_page(), canvas, course)

    # Each student enrols once, and then sits both quizzes at the same time.
    classic = [Sitting(student, quizzes[0]) for student in students]
    each(classic, "begin_enrolment", "wait_until_in")
    closing, swapping, honest = zip(classic, [Sitting(student, quizzes[1]) for student in students], strict=True)
    each([closing[1]], "begin_check")
    each(closing, "open_quiz", "take", "close_camera_s_tab")
    closed_at = time.monotonic()

    each([swapping[1], honest[1]], "begin_check")
    each(swapping + honest, "open_quiz", "take")
    for sitting in swapping:
        sitting.camera(person=STAND_IN)
    for quiz, lender in zip(quizzes, honest, strict=True):
        borrower.page.goto(borrower.quiz_url(quiz))
        borrower.page.get_by_label("Access code").fill(lender.tool.get_by_label("access code").input_value())
        press(borrower.page, "Take the Quiz")
        borrower.page.wait_for_timeout(2000)
        press(borrower.page, "Submit Quiz")
    look(honest[0].tool, "sitting")
    each(honest, "work")
    # The gradebook stays empty until the tab is closed, or Sameface might end the sitting first.
    canvas.faults += [(f"/assignments/{quizzes[0].assignment_id}/submissions", Reply([]))] * 100
    each(honest, "submit")
    honest[0].close_camera_s_tab()
    canvas.faults.clear()
    honest[1].ends_by_itself()

    again = [Sitting(students[2], quiz) for quiz in quizzes]
    expect(again[0].tool.get_by_role("button", name="Start the camera").or_(_another(again[0]))).to_be_visible()
    if _another(again[0]).is_visible():
        _another(again[0]).click()
    each(swapping, "submit")
    each(again, "begin_check", "open_quiz", "take")
    borrower.page.wait_for_timeout(1000 * max(0, closed_at + RULES.unmonitored_seconds + 5 - time.monotonic()))
    each(closing, "submit")
    each(again, "work", "submit", "ends_by_itself")

    closer, swapper, regular, lodger = (who.user.name for who in [*students, borrower])
    expected = [
        [closer, 1, "flagged", "", ["unmonitored"]],
        [swapper, 1, "flagged", "", ["different_person"]],
        [regular, 1, "clear", "", []],
        [regular, 2, "clear", "", []],
        [lodger, 1, "flagged", "no_check", ["unmonitored"]],
    ]
    assert results_of(embedded, course) == sorted([quiz.title, *row] for quiz in quizzes for row in expected)

    quizzes[0].code = "changed by hand"
    teacher.open_from_navigation()
    teacher.card(quizzes[1]).get_by_text("If Sameface is down").click()
    expect(teacher.card(quizzes[1])).to_contain_text(quizzes[1].code)
    look(teacher.page, "quizzes")
    press(teacher.card(quizzes[0]), "Repair")
    expect(teacher.tool.get_by_text("Midterm is proctored.")).to_be_visible()
    teacher.card(quizzes[1]).get_by_role("link", name="Results").click()
    expect(teacher.tool.get_by_role("row").filter(has_text=lodger)).to_contain_text("Flagged")

    # A device that stops filming behind the quiz is found out first, and still has a way on.
    students[0].open_from_navigation()
    expect(students[0].tool.get_by_role("link", name="Start Final")).to_be_visible()
    look(students[0].page, "choose")
    stopping = Sitting(students[0], quizzes[0], framed=True)
    each([stopping], "begin_check", "wait_until_in")
    stopping.tool.evaluate(STOP_FILMING_ON_CLICK)
    stopping.open_quiz()
    for page in (stopping.tool, stopping.tab):
        expect(page.get_by_text("This device stops the camera")).to_be_visible()
    look(stopping.tab, "stops")
    assert stopping.tool.locator("#canvas-code").input_value() == ""
    press(stopping.tool, "Go on with this device")
    expect(stopping.tool.get_by_label("access code")).to_have_value(quizzes[0].code)


def _another(sitting):
    """Offered if Canvas has not yet shown the first attempt's submission."""
    return sitting.tool.get_by_role("button", name="Yes, start another attempt")
