"""What students' browsers do besides going forwards."""

import re
import time

import pytest
from playwright.sync_api import expect
from selenium.webdriver.common.by import By

from tests.kit.browser import PHONE, camera_script, press, shot
from tests.kit.drivers import firefox, shown, until, webkit
from tests.moodle.live.people import ANSWERS, SECRET, SETTLED

TIMED = {"timelimit[enabled]": True, "timelimit[number]": 10, "timelimit[timeunit]": 60}
SPARE_BELOW_THE_TOOL = (
    "return Math.round(innerHeight - document.querySelector('[name=sameface-tool]').getBoundingClientRect().bottom)"
)


def test_on_a_phone_a_timed_quiz_starts_without_scrolling_and_back_begins_nothing(new_quiz, new_student, admin, record):
    quiz, student = new_quiz(pages=1, **TIMED), new_student(viewport=PHONE)
    page = student.page
    student.press_start(quiz)
    student.pass_check()
    student.settle("Start attempt")
    shot(page, "moodle-timed")
    expect(student.quiz.get_by_role("button", name="Start attempt")).to_be_in_viewport(ratio=0.9)
    press(student.quiz, "Start attempt")
    student.sees(1)
    page.evaluate("history.back()")
    page.wait_for_timeout(3000)
    student.finish(1)
    page.get_by_role("link", name="Continue").click()
    page.wait_for_url(re.compile("review.php"))

    for _ in range(3):
        page.evaluate("history.back()")
        page.wait_for_timeout(3000)
        assert [frame.url for frame in page.frames if not frame.url.startswith("http")] == []
        expect(page.locator("#quizaccess-sameface-shell")).to_have_count(0)
        if "view.php" in page.url:
            break
    assert len(admin.attempts(quiz)) == len(record()) == 1


def test_a_reload_of_the_end_page_or_its_old_address_begins_nothing(new_quiz, student, admin, record):
    quiz = new_quiz(pages=1)
    student.get_in(quiz)
    shell = student.page.url
    student.finish(1)
    student.page.reload()
    expect(student.page).to_have_url(re.compile("review.php"))
    student.page.goto(shell)
    expect(student.page).to_have_url(re.compile("view.php"))
    assert len(admin.attempts(quiz)) == len(record()) == 1


def test_next_while_offline_keeps_the_answer_and_the_quiz_comes_back(new_quiz, student, admin):
    quiz = new_quiz(pages=2)
    student.get_in(quiz)
    student.settle("Next page")
    # Moodle's page goes on fetching for a moment after it has settled, and throws if that fails.
    student.page.wait_for_timeout(5000)
    student.context.set_offline(True)
    student.answer(1)
    expect(student.page.get_by_text("Moodle cannot be reached")).to_be_visible()
    shot(student.page, "moodle-offline")
    student.context.set_offline(False)
    student.finish(2)
    press(student.tool, "Continue")
    student.page.wait_for_url(re.compile("review.php"))
    expect(student.page.get_by_text(f"{SECRET} 1")).to_be_visible()
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS[:2]


def test_links_open_in_a_tab_of_their_own_and_any_other_page_has_a_way_back(new_quiz, student, admin, course):
    quiz = new_quiz(pages=2)
    student.get_in(quiz)
    student.settle("Next page")
    student.type(1)
    for link in (student.quiz.get_by_role("link", name="Formula sheet"), student.quiz.locator("a.navbar-brand")):
        with student.context.expect_page() as opened:
            link.click()
        opened.value.close()
    expect(student.quiz.locator(".que input[type=text]")).to_have_value("first")
    student.answer(1)
    student.sees(2)

    student.page.frame("sameface-quiz").goto(f"{admin.url}/course/view.php?id={course}")
    shot(student.page, "moodle-strayed")
    press(student.page, "Back to the quiz")
    student.finish(2)
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS[:2]


def test_a_second_browser_with_the_session_cookie_is_shut_out_and_shows(new_quiz, student, new_page, admin, record):
    second = new_page().context
    second.add_cookies([it for it in student.context.cookies() if it["name"].startswith("MoodleSession")])

    def open_a_page(attempt, fields):
        return second.request.get(f"{admin.url}/mod/quiz/attempt.php?attempt={attempt}")

    def save(attempt, fields):
        return second.request.post(f"{admin.url}/mod/quiz/autosave.ajax.php", form=fields)

    for act in (open_a_page, save):
        quiz = new_quiz(pages=1)
        student.get_in(quiz)
        student.type(1)
        fields = student.quiz.locator("#responseform").evaluate("form => Object.fromEntries(new FormData(form))")
        assert SECRET not in act(*admin.attempts(quiz), fields).text()
        student.finish(1)
        assert [(seen["result"], seen["cause"]) for seen in record()] == [("incomplete", "other_browser")]


def test_a_phone_that_changes_its_address_ends_clear(new_quiz, new_student, record):
    """A throwaway Moodle believes the forwarding header."""
    quiz, student = new_quiz(pages=2), new_student(viewport=PHONE)
    student.context.set_extra_http_headers({"X-Forwarded-For": "198.51.100.7"})
    student.get_in(quiz)
    student.answer(1)
    student.context.set_extra_http_headers({"X-Forwarded-For": "203.0.113.9"})
    student.page.wait_for_timeout(15_000)
    student.finish(2)
    assert [seen["result"] for seen in record()] == ["clear"]


@pytest.mark.parametrize("browser_in_use", [firefox, webkit])
def test_a_whole_sitting_with_every_third_party_cookie_blocked(browser_in_use, new_quiz, admin, user, record):
    quiz, student = new_quiz(pages=2), user(browser_in_use.__name__.title())
    with browser_in_use() as driver:

        def enter(frame):
            driver.switch_to.default_content()
            driver.switch_to.frame(until(driver, lambda _: driver.find_element(By.NAME, f"sameface-{frame}")))

        def wait_in_tool(condition):
            """Enters afresh each time, since WebKit's driver loses a frame that goes to another site."""
            until(driver, lambda _: enter("tool") or driver.execute_script(f"return {condition}"))

        def plug_in_the_camera():
            """WebKit takes no script ahead of a page."""
            driver.execute_script(f"if (!window.scriptedCamera) {{ {camera_script()} }}")

        def click(selector):
            # In one step, since the page before this one had settled too.
            until(
                driver, lambda _: driver.execute_script(f"return {SETTLED} && !!document.querySelector({selector!r})")
            )
            until(driver, lambda _: driver.find_element(By.CSS_SELECTOR, selector).click() or True)

        driver.get(f"{admin.url}/mod/quiz/view.php?id={quiz}")
        until(driver, lambda _: driver.execute_script(f"return {SETTLED}"))
        driver.find_element(By.NAME, "username").send_keys(student.username)
        driver.find_element(By.NAME, "password").send_keys(student.password)
        click("#loginbtn")
        click(".quizstartbuttondiv [type=submit]")
        wait_in_tool("document.body.dataset.step === 'consent'")
        driver.switch_to.default_content()
        assert driver.execute_script(SPARE_BELOW_THE_TOOL) == 0
        enter("tool")
        shown(driver, "I agree").click()
        assert driver.execute_script("document.cookie = 'a=1; SameSite=None; Secure'; return document.cookie") == ""
        plug_in_the_camera()
        shown(driver, "Yes, start the camera").click()
        shown(driver, "Camera on", "self::p")
        for number, answer in enumerate(ANSWERS[:2], 1):
            enter("quiz")
            shown(driver, f"{SECRET} {number}", "self::p")
            driver.find_element(By.CSS_SELECTOR, ".que input[type=text]").send_keys(answer)
            click("[name=next]")
            if number == 1:
                shown(driver, f"{SECRET} 2", "self::p")
                driver.refresh()
                wait_in_tool("document.body.dataset.step === 'sitting'")
                plug_in_the_camera()
                driver.execute_script("document.getElementById('retry-camera').click()")
                shown(driver, "Camera on", "self::p")
                # Long enough for the reload's gap to be a small share.
                time.sleep(75)
        click("#frm-finishattempt [type=submit]")
        click(".modal.show [data-action=save]")
        wait_in_tool("document.body.innerText.includes('Your answers were submitted.')")
    assert [(seen["result"], len(seen["closures"])) for seen in record()] == [("clear", 1)]
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS[:2]


@pytest.mark.parametrize("first", ["reload", "language"])
def test_back_before_the_quiz_opens_leads_to_its_page_and_not_to_an_error(new_quiz, new_student, first):
    quiz, student = new_quiz(pages=1), new_student(first.title())
    page, tool = student.page, student.tool
    student.press_start(quiz)
    expect(tool.locator("[data-action=agree]")).to_be_visible()
    if first == "reload":
        page.reload()
    else:
        tool.locator(".languages summary").click()
        press(tool, "Español")
    expect(tool.get_by_role("button", name="I agree" if first == "reload" else "No acepto")).to_be_visible()
    page.frame("sameface-tool").wait_for_load_state()
    page.evaluate("history.back()")
    page.wait_for_url(re.compile("view.php"))
