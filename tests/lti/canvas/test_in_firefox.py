"""Firefox, unlike Chromium under Playwright, really hides a tab, and can block even partitioned cookies."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests import needs
from tests.kit.browser import PATIENCE_MS, camera_script
from tests.lti.canvas.campus import COUNT_VERDICTS, Teacher, connect, results_of

pytestmark = pytest.mark.xdist_group("canvas in Firefox")

REJECT_THIRD_PARTY_COOKIES = 1
COUNT_WHEN_TOLD = f"""() => addEventListener("storage", ({{ key }}) => {{
  if (key !== "begun" || !location.pathname.endsWith("/sit/")) return;
  ({COUNT_VERDICTS})();
  setInterval(() => (localStorage.watched = wellWatched()), 1000);
}})"""


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    program = Path(needs.program("firefox", "firefox-esr")).resolve()
    # conda-forge keeps the real program beside a wrapper.
    options.binary_location = str(next(program.parent.glob("FirefoxApp/firefox"), program))
    options.enable_bidi = True
    options.add_argument("--headless")
    options.set_preference("network.cookie.cookieBehavior", REJECT_THIRD_PARTY_COOKIES)
    with webdriver.Firefox(options, webdriver.FirefoxService(needs.program("geckodriver"))) as driver:
        driver.script.pin(f"() => {{ {camera_script()} }}")
        driver.script.pin(COUNT_WHEN_TOLD)
        yield driver


def until(driver, condition):
    return WebDriverWait(driver, PATIENCE_MS / 1000, 0.3, [WebDriverException]).until(condition)


def shown(driver, text, tags="self::button or self::a"):
    path = f'//*[{tags}][normalize-space()="{text}" or span[normalize-space()="{text}"]]'
    return until(driver, lambda _: next((e for e in driver.find_elements(By.XPATH, path) if e.text == text), None))


def try_until(driver, text):
    """On a busy machine a try can time out, and a student then tries again."""

    def passed(_):
        buttons = {button.text: button for button in driver.find_elements(By.CSS_SELECTOR, "button.primary")}
        if "Try again" in buttons:
            buttons["Try again"].click()
        return buttons.get(text)

    return until(driver, passed)


def press_for_a_tab(driver, text):
    before = set(driver.window_handles)
    shown(driver, text).click()
    driver.switch_to.window(until(driver, lambda _: next(iter(set(driver.window_handles) - before), None)))


def test_an_honest_attempt_ends_clear_with_no_cookie_in_the_frame_and_the_camera_s_tab_hidden(
    new_page, embedded, canvas
):
    connect(new_page(), embedded, canvas)
    course = canvas.add_course()
    quiz, student = course.add_quiz("classic"), canvas.enrol(course)
    Teacher(new_page(), canvas, course).proctor(quiz)

    with firefox() as driver:
        driver.get(f"{canvas.url}/login/as/{student.id}")
        driver.get(f"{canvas.url}/courses/{course.id}/external_tools/1")
        driver.switch_to.frame("tool")
        press_for_a_tab(driver, "Open Sameface")
        press_for_a_tab(driver, "Start Midterm")
        camera_s_tab = driver.current_window_handle
        for button in ("Yes, that is me", "I agree", "Start the camera"):
            shown(driver, button).click()
        try_until(driver, "Start the check").click()
        driver.execute_script("window.hidden = 0; setInterval(() => (window.hidden += document.hidden), 1000)")
        try_until(driver, "Open the quiz")
        press_for_a_tab(driver, "Open the quiz")
        quiz_s_tab = driver.current_window_handle
        shown(driver, "Take the Quiz").click()
        # A third tab of Sameface's own starts and reads the count, so that the camera's stays hidden.
        driver.switch_to.new_window()
        driver.get(f"{embedded.url}/canvas/trial/")
        driver.execute_script("localStorage.begun = true")
        until(driver, lambda _: driver.execute_script("return localStorage.watched === 'true'"))
        driver.switch_to.window(quiz_s_tab)
        shown(driver, "Submit Quiz").click()
        shown(driver, "Take the Quiz")

        driver.switch_to.window(camera_s_tab)
        shown(driver, "Your attempt has ended", "self::h1")
        assert driver.execute_script("return window.hidden") >= 8
    assert results_of(embedded, course) == [["Midterm", student.name, 1, "clear", "", []]]
