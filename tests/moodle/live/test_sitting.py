"""A student's way through a quiz. Each test ends by reading the answers back from Moodle."""

import re
import time
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.kit.browser import PHONE, STAND_IN, press, shot
from tests.moodle.live.people import ANSWERS, SECRET, SETTLED
from tests.moodle.live.site import date_fields


def test_an_honest_student_sits_three_pages_on_one_camera_start_and_then_a_second_attempt(
    new_quiz, student, teacher, admin, record
):
    quiz = new_quiz()
    shot(student.visit(f"/mod/quiz/view.php?id={quiz}"), "moodle-view")
    student.get_in(quiz)
    # Long enough for the first lease to run out.
    student.page.wait_for_timeout(65_000)
    shot(student.page, "moodle-sitting")
    student.finish(1, 2, 3)
    shot(student.page, "moodle-ended")
    assert student.camera_starts == 1
    student.page.get_by_role("link", name="Continue").click()
    student.page.wait_for_url(re.compile("review.php"))
    expect(teacher.results_of(student.user, quiz)).to_contain_text("Clear")

    assert student.is_shut_out(quiz)
    student.get_in(quiz)
    student.finish(1, 2, 3)
    attempts = admin.attempts(quiz)
    assert [(seen["lms_id"], seen["result"], len(seen["closures"])) for seen in record()] == [
        (str(attempt), "clear", 1) for attempt in attempts
    ]
    assert [admin.answers(attempt) for attempt in attempts] == [ANSWERS, ANSWERS]


def test_a_swap_is_flagged_and_the_quiz_stays_open(new_quiz, student, teacher, admin, record):
    quiz = new_quiz()
    student.get_in(quiz)
    student.answer(1)
    student.camera(person=STAND_IN)
    student.page.wait_for_timeout(65_000)
    student.finish(2, 3)
    expect(teacher.results_of(student.user, quiz)).to_contain_text("Flagged")
    assert record()[0]["incidents"] == ["different_person"]
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS


def test_a_reload_on_a_phone_resumes_with_no_new_check(new_quiz, new_student, admin, record):
    quiz, student = new_quiz(), new_student(viewport=PHONE)
    student.get_in(quiz)
    student.answer(1)
    student.sees(2)
    shot(student.page, "moodle-sitting")
    student.page.reload()
    student.sees(2)
    # A bookmark of the question leads back into the shell too.
    student.page.goto(student.page.frame("sameface-quiz").url, wait_until="commit")
    student.finish(2, 3)
    shot(student.page, "moodle-ended")
    assert [len(seen["closures"]) for seen in record()] == [1]
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS


def test_a_password_and_the_secure_pop_up_work_beside_it(new_quiz, student, admin, record):
    quiz = new_quiz(quizpassword="open sesame", browsersecurity="securewindow")
    with student.page.expect_popup() as opened:
        student.press_start(quiz)
    student.page = opened.value
    student.pass_check()
    for password in ("wrong", "open sesame"):
        expect(student.quiz.get_by_text(SECRET)).to_have_count(0)
        student.settle("Start attempt")
        student.quiz.locator("[data-passwordunmask=edit]").click()
        student.quiz.locator("[name=quizpassword]").fill(password)
        student.quiz.locator("[name=quizpassword]").press("Enter")
        press(student.quiz, "Start attempt")
        if password == "wrong":
            expect(student.quiz.get_by_text("The password entered was incorrect")).to_be_visible()
    expect(student.quiz.locator("body.quiz-secure-window #responseform")).to_be_visible()
    student.finish(1, 2, 3)
    student.page.get_by_role("link", name="Continue").click()
    student.page.wait_for_url(re.compile("review.php"))
    student.page.wait_for_function(SETTLED)
    with student.page.expect_event("close"):
        student.page.locator("#secureclosebutton").first.click(no_wait_after=True)
    assert record()[0]["result"] == "clear"
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS


def test_the_check_comes_before_the_quiz_opens_and_an_overridden_time_limit_ends_the_attempt(
    new_quiz, student, admin, user, record
):
    quiz = new_quiz(**{"timelimit[enabled]": True, "timelimit[number]": 5, "timelimit[timeunit]": 1})
    admin.save(
        f"/mod/quiz/overrideedit.php?action=adduser&cmid={quiz}",
        {"userid": student.user.id, "timelimit[enabled]": True, "timelimit[number]": 40, "timelimit[timeunit]": 1},
    )
    admin.save("/user/editadvanced.php", {"timezone": "UTC"})
    opens = (datetime.now(UTC) + timedelta(seconds=110)).replace(second=0, microsecond=0)
    assert admin.change_quiz(quiz, **date_fields("timeopen", opens)) == []

    student.visit(f"/mod/quiz/view.php?id={quiz}").get_by_role("link", name="Do the identity check now").click()
    student.pass_check()
    expect(student.page.get_by_text("You are ready")).to_be_visible()
    shot(student.page, "moodle-waiting")
    expect(student.quiz.get_by_text("time limit of 40 secs")).to_be_visible()
    assert time.time() >= opens.timestamp()
    assert admin.attempts(quiz) == []

    press(student.quiz, "Start attempt")
    student.answer(1)
    student.type(2)
    student.sees_the_end()
    assert [(seen["result"], seen["ended"]) for seen in record()] == [("clear", True)]
    assert admin.answers(*admin.attempts(quiz)) == ["first", "second", ""]


def test_an_overdue_attempt_can_be_handed_in_without_the_camera(new_quiz, student, admin, record):
    limit = {"timelimit[enabled]": True, "timelimit[number]": 40, "timelimit[timeunit]": 1}
    grace = {"graceperiod[enabled]": True, "graceperiod[number]": 10, "graceperiod[timeunit]": 60}
    quiz = new_quiz(pages=1, overduehandling="graceperiod", **limit, **grace)
    student.press_start(quiz)
    student.pass_check()
    press(student.quiz, "Start attempt")
    student.type(1)
    student.page.wait_for_url(re.compile("summary.php"))
    assert record()[0]["ended"]
    student.page.wait_for_function(SETTLED)
    press(student.page, "Submit all and finish")
    student.page.wait_for_url(re.compile("review.php"))
    assert len(record()) == 1
    assert admin.answers(*admin.attempts(quiz)) == ["first"]


def test_a_retake_after_a_deleted_attempt_gets_its_own_record(new_quiz, student, admin, record):
    quiz = new_quiz(pages=1)
    student.get_in(quiz)
    (first,) = admin.attempts(quiz)
    admin.post("/mod/quiz/report.php", id=quiz, mode="overview", delete=1, **{"attemptid[]": first})
    assert admin.attempts(quiz) == []
    assert student.is_shut_out(quiz)

    student.get_in(quiz)
    student.finish(1)
    assert [(seen["lms_id"], seen["ended"]) for seen in record()] == [
        (str(attempt), True) for attempt in (first, *admin.attempts(quiz))
    ]


def test_an_attempt_that_was_left_for_long_is_resumed_as_a_new_sitting(new_quiz, student, admin, sameface, record):
    quiz = new_quiz(pages=2)
    student.get_in(quiz)
    student.answer(1)
    student.sees(2)
    student.page.get_by_role("link", name="Leave").click()
    student.page.wait_for_url(re.compile("view.php"))
    sameface.ask("""
        from datetime import timedelta
        from django.db.models import F
        from proctoring.workflows.sittings import sweep_sittings
        sitting = Sitting.objects.latest("opened_at")
        Sitting.objects.filter(pk=sitting.pk).update(opened_at=F("opened_at") - timedelta(days=2))
        sweep_sittings()
    """)
    student.get_in(quiz, page=2)
    student.finish(2)
    assert [len(seen["closures"]) for seen in record()] == [2]
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS[:2]
