"""An exam where a student with no check waits for staff. Nothing that they do starts an attempt or its time limit."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.test_networks import BLOCKABLE
from tests.kit.browser import press, shot
from tests.moodle.live.people import PLUGIN
from tests.moodle.live.test_outage import outage

LIMIT = {"timelimit[enabled]": True, "timelimit[number]": 10, "timelimit[timeunit]": 60}
NO_CAMERA = {"error": "NotAllowedError"}


@pytest.fixture
def quiz(new_quiz, sameface, admin):
    quiz = new_quiz(pages=1, **LIMIT)
    sameface.ask("Exam.objects.filter(pk=Exam.objects.latest('pk').pk).update(waits_for_staff=True)")
    admin.poll()
    return quiz


def waits(student, quiz, pressing=None):
    """`pressing` is the action of a button that leads on in other exams, and is hidden here."""
    expect(student.tool.get_by_role("heading", name="You are waiting for staff")).to_be_visible()
    expect(student.tool.get_by_role("button", name="Go on")).to_have_count(0)
    shot(student.page, "moodle-wait")
    if pressing:
        student.tool.locator(f"[data-action={pressing}]").first.dispatch_event("click")
        student.page.wait_for_timeout(3000)
    assert student.offer(quiz, silent=1)["state"] == "shut"
    assert not {"jwt", "lease"} & student.tokens.keys()
    assert student.is_shut_out(quiz)


def block_the_camera(student):
    student.tool.get_by_role("button", name="I agree").or_(
        student.tool.locator("[data-action=begin]:visible")
    ).wait_for()
    if student.tool.get_by_role("button", name="I agree", exact=True).is_visible():
        press(student.tool, "I agree")
    student.tool.locator("[data-action=begin]:visible").click()


def admit(teacher, student, quiz):
    teacher.open_results(quiz)
    teacher.page.get_by_role("link", name="Live board", exact=True).click()
    teacher.page.get_by_role("button", name=f"Admit {student.user.name}").click()


def test_nothing_starts_until_staff_admit_and_then_only_in_that_browser(
    quiz, new_student, teacher, admin, course, mobile_app, sameface, record
):
    student, second = new_student(camera=NO_CAMERA), new_student(camera=NO_CAMERA)
    page = student.visit(f"/mod/quiz/view.php?id={quiz}")
    expect(page.get_by_text("you wait until a member of staff lets you in")).to_be_visible()
    shot(page, "moodle-wait-quiz")
    student.press_start(quiz)
    block_the_camera(student)
    waits(student, quiz, pressing="goOnWithoutCamera")

    page.reload()
    block_the_camera(student)
    waits(student, quiz)
    page.evaluate("history.back()")
    page.wait_for_timeout(3000)
    shot(page, "moodle-wait-back")
    assert student.is_shut_out(quiz)
    student.visit(f"/mod/quiz/startattempt.php?cmid={quiz}&sesskey={student.sesskey}")
    page.wait_for_url(f"**{PLUGIN}/shell.php*")
    block_the_camera(student)
    waits(student, quiz)

    quizzes = mobile_app("get_quizzes_by_courses", **{"courseids[0]": course})["quizzes"]
    (instance,) = (found["id"] for found in quizzes if found["coursemodule"] == quiz)
    assert "web browser" in mobile_app("start_attempt", quizid=instance)["message"]
    assert second.is_shut_out(quiz)
    with outage(sameface):
        assert student.offer(quiz, silent=1)["state"] == "down"
        assert student.is_shut_out(quiz)
    assert admin.attempts(quiz) == []

    student.press_start(quiz)
    block_the_camera(student)
    waits(student, quiz)
    admitted = int(time.time())
    admit(teacher, student, quiz)
    press(student.quiz, "Start attempt")
    student.sees(1)
    (attempt,) = admin.attempts(quiz)
    assert sameface.ask("answer = Attempt.objects.latest('created_at').started_at.timestamp()") >= admitted
    second.get(f"{PLUGIN}/shell.php", cmid=quiz)
    assert second.offer(quiz, **student.tokens)["refused"].startswith("session")
    assert second.is_shut_out(quiz, attempt)

    student.finish(1)
    assert [seen["result"] for seen in record()] == ["confirmed"]
    assert admin.answers(attempt) == ["first"]
    # The admission was for that attempt alone.
    assert "refused" in student.offer(quiz, **student.tokens)
    assert student.is_shut_out(quiz)


def test_neither_declining_nor_a_blocked_socket_leads_on(quiz, new_student, admin):
    declines, blocked = new_student("Decliner"), new_student("Filtered")
    declines.press_start(quiz)
    press(declines.tool, "I do not agree")
    waits(declines, quiz, pressing="goOn")

    blocked.context.add_init_script(BLOCKABLE + "window.blocked = true")
    blocked.press_start(quiz)
    expect(blocked.tool.get_by_role("heading", name="Your network blocks")).to_be_visible()
    waits(blocked, quiz, pressing="goOnWithoutCamera")
    assert admin.attempts(quiz) == []
