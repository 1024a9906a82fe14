"""Ways round the gate, none of which opens the quiz or loses an answer."""

import time

import jwt
from playwright.sync_api import expect

from tests.kit.browser import VISITOR, shot
from tests.moodle.live.people import ANSWERS, PLUGIN, SECRET


def test_direct_calls_and_the_empty_preflight_form_start_nothing(new_quiz, student, admin):
    quiz = new_quiz(pages=1)
    assert student.is_shut_out(quiz)
    posted = student.post("/mod/quiz/startattempt.php", cmid=quiz, _qf__mod_quiz_form_preflight_check_form=1)
    assert "Do the identity check first" in posted.text()
    # Opening the shell, and telling Moodle that Sameface is silent, is no check either.
    student.get(f"{PLUGIN}/shell.php", cmid=quiz)
    assert student.offer(quiz, silent=1)["state"] == "shut"
    assert student.is_shut_out(quiz)
    assert admin.attempts(quiz) == []


def test_the_mobile_app_gets_nothing_even_while_the_browser_holds_a_lease(new_quiz, student, admin, course, mobile_app):
    quiz = new_quiz(pages=1)
    quizzes = mobile_app("get_quizzes_by_courses", **{"courseids[0]": course})["quizzes"]
    (instance,) = (found["id"] for found in quizzes if found["coursemodule"] == quiz)
    assert "web browser" in mobile_app("start_attempt", quizid=instance)["message"]
    assert admin.attempts(quiz) == []

    student.get_in(quiz)
    (attempt,) = admin.attempts(quiz)
    assert "web browser" in mobile_app("get_attempt_data", attemptid=attempt, page=0)["message"]
    assert "web browser" in mobile_app("get_attempt_summary", attemptid=attempt)["message"]
    assert SECRET not in str(mobile_app("get_attempt_review", attemptid=attempt))
    student.finish(1)
    assert admin.answers(attempt) == ["first"]


def test_a_lease_opens_only_its_own_quiz_for_its_own_student_and_login(new_quiz, student, new_student, admin):
    other_quiz, quiz = new_quiz(pages=1), new_quiz(pages=1)
    second_browser, classmate = new_student(), new_student("Classmate", {"person": VISITOR})
    student.get_in(quiz)
    (attempt,) = admin.attempts(quiz)

    for thief, target, claim in [
        (second_browser, quiz, "session"),
        (classmate, quiz, "session"),
        (student, other_quiz, "resource_link"),
    ]:
        thief.get(f"{PLUGIN}/shell.php", cmid=target)
        assert thief.offer(target, lease=student.tokens["lease"])["refused"] == claim
        assert thief.offer(target, **student.tokens)["refused"].startswith(claim)
        assert thief.is_shut_out(target)
    assert second_browser.is_shut_out(quiz, attempt)

    student.finish(1)
    assert admin.attempts(quiz) + admin.attempts(other_quiz) == [attempt]
    assert admin.answers(attempt) == ["first"]


def test_another_device_takes_a_new_check_and_shuts_the_first_out_at_once(
    new_quiz, student, new_student, admin, record
):
    quiz, second = new_quiz(), new_student()
    student.get_in(quiz)
    student.answer(1)
    student.sees(2)
    (attempt,) = admin.attempts(quiz)

    second.get_in(quiz, page=2)
    assert student.offer(quiz, **student.tokens)["state"] == "moved"
    assert student.is_shut_out(quiz, attempt)
    expect(student.page.get_by_text("moved to another device or browser")).to_be_visible()
    expect(student.page.locator("[name=sameface-quiz]")).to_be_hidden()
    shot(student.page, "moodle-moved")

    second.finish(2, 3)
    assert record()[0]["closures"] == ["replaced", "ended"]
    assert admin.answers(attempt) == ANSWERS


def test_answers_posted_from_another_login_are_saved_and_show(new_quiz, student, new_student, admin, record):
    quiz, accomplice = new_quiz(), new_student()
    student.get_in(quiz)
    student.type(1)
    fields = student.quiz.locator("#responseform").evaluate("form => Object.fromEntries(new FormData(form))")
    assert SECRET not in accomplice.post("/mod/quiz/processattempt.php", **fields, next=1).text()

    student.page.reload()
    student.sees(1)
    student.quiz.locator("[name=next]").click()
    student.finish(2, 3)
    assert (record()[0]["result"], record()[0]["cause"]) == ("incomplete", "saved_elsewhere")
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS


def test_without_frames_the_lease_expires_the_quiz_is_covered_and_the_gap_shows(new_quiz, student, admin, record):
    quiz = new_quiz()
    student.get_in(quiz)
    student.settle("Next page")
    student.type(1)
    (attempt,) = admin.attempts(quiz)
    student.page.frame("sameface-tool").goto("about:blank")
    silenced = time.time()

    expect(student.page.get_by_text("The quiz is hidden")).to_be_visible()
    expect(student.page.locator("[name=sameface-quiz]")).to_be_hidden()
    shot(student.page, "moodle-covered")
    assert jwt.decode(student.tokens["lease"], options={"verify_signature": False})["exp"] <= time.time()
    assert student.offer(quiz, lease=student.tokens["lease"])["refused"] == "exp"
    assert student.is_shut_out(quiz, attempt)
    assert admin.answers(attempt)[0] == "first"

    student.page.wait_for_timeout(max(0, silenced + 70 - time.time()) * 1000)
    student.page.get_by_role("button", name="Reconnect").click()
    student.finish(1, 2, 3)
    assert record()[0]["incidents"] == ["unmonitored"]
    assert admin.answers(attempt) == ANSWERS


def test_a_submission_from_a_silent_browser_reaches_sameface(new_quiz, student, admin, record):
    quiz = new_quiz(pages=1)
    student.get_in(quiz)
    student.type(1)
    fields = student.quiz.locator("#responseform").evaluate("form => Object.fromEntries(new FormData(form))")
    student.page.close()
    time.sleep(70)
    student.post("/mod/quiz/processattempt.php", **fields, finishattempt=1)
    assert [(seen["ended"], seen["incidents"]) for seen in record()] == [(True, ["unmonitored"])]
    assert admin.answers(*admin.attempts(quiz)) == ["first"]
