"""Firefox, unlike Chromium under Playwright, really hides a tab, and can block even partitioned cookies."""

import pytest

from tests.kit.drivers import firefox, shown, try_until, until
from tests.lti.canvas.campus import COUNT_VERDICTS, Teacher, connect, results_of

pytestmark = pytest.mark.xdist_group("canvas in Firefox")

COUNT_WHEN_TOLD = f"""() => addEventListener("storage", ({{ key }}) => {{
  if (key !== "begun" || !location.pathname.endsWith("/sit/")) return;
  ({COUNT_VERDICTS})();
  setInterval(() => (localStorage.watched = wellWatched()), 1000);
}})"""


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

    with firefox(COUNT_WHEN_TOLD) as driver:
        driver.get(f"{canvas.url}/login/as/{student.id}")
        driver.get(f"{canvas.url}/courses/{course.id}/external_tools/1")
        driver.switch_to.frame("tool")
        press_for_a_tab(driver, "Open Sameface")
        press_for_a_tab(driver, "Start Midterm")
        camera_s_tab = driver.current_window_handle
        for button in ("I agree", "Yes, start the camera"):
            shown(driver, button).click()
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
