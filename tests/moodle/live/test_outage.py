"""Sameface's process is really stopped."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.kit.browser import VISITOR, press, shot
from tests.moodle.live.people import ANSWERS, SECRET


@contextmanager
def outage(sameface):
    sameface.processes[0].stop()
    try:
        yield
    finally:
        sameface.processes[0].start()


def test_a_sitting_student_goes_on_and_the_gap_is_ours(
    new_quiz, student, new_student, teacher, admin, sameface, record
):
    quiz, second_browser = new_quiz(), new_student()
    student.get_in(quiz)
    student.answer(1)
    (attempt,) = admin.attempts(quiz)
    with outage(sameface):
        expect(student.page.get_by_text("Carry on with the quiz")).to_be_visible()
        student.page.wait_for_timeout(45_000)
        student.answer(2)
        student.sees(3)
        shot(student.page, "moodle-outage")
        student.page.reload()
        student.sees(3)
        assert second_browser.is_shut_out(quiz, attempt)
    expect(student.tool.locator("#status")).to_have_attribute("data-status", "watching")
    student.finish(3)

    teacher.open_results(quiz)
    assert [(seen["cause"], seen["incidents"], len(seen["closures"])) for seen in record()] == [("ours", [], 1)]
    assert sameface.ask("answer = Outage.objects.exclude(platform=None).count()") >= 1
    assert admin.answers(attempt) == ANSWERS


def test_a_teacher_opens_the_quiz_to_everyone_and_the_reports_arrive_afterwards(
    new_quiz, new_student, teacher, admin, sameface, record
):
    quiz, student = new_quiz(pages=1), new_student()
    late = new_student("Classmate", {"person": VISITOR})
    with outage(sameface):
        student.press_start(quiz)
        expect(student.page.get_by_text("tell your teacher, who can open the quiz")).to_be_visible()
        shot(student.page, "moodle-down")
        assert student.is_shut_out(quiz)

        teacher.set_gate(quiz, "Open to everyone")
        student.answer(1)
        student.hand_in()
        student.page.wait_for_url("**/review.php*")
        late.press_start(quiz)
        expect(late.page.get_by_text(SECRET)).to_be_visible()
        late.page.locator(".que input[type=text]").fill("first")
        press(late.page, "Finish attempt ...")
        late.page.wait_for_url("**/summary.php*")

    expect(teacher.results_of(student.user, quiz)).to_contain_text("Unmonitored, because an instructor had opened")
    shot(teacher.page, "moodle-results")
    assert [(seen["cause"], seen["ended"]) for seen in record()] == [("opened_to_all", True), ("opened_to_all", False)]

    teacher.set_gate(quiz, "Require Sameface again")
    assert late.is_shut_out(quiz, admin.attempts(quiz)[1])
    assert [admin.answers(attempt) for attempt in admin.attempts(quiz)] == [["first"], ["first"]]
