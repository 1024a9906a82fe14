"""A sitting in Firefox and in WebKit, framed from another site, where the frame can keep no cookie at all."""

import random
import time

import pytest
from django.conf import settings
from selenium.webdriver.common.by import By

from tests.kit.browser import Instructor, camera_script
from tests.kit.drivers import firefox, shown, until, webkit

pytestmark = pytest.mark.xdist_group("other browsers")

KEEPS_A_COOKIE = "document.cookie = 'tried=1; SameSite=None; Secure; Partitioned'; return document.cookie !== ''"


@pytest.fixture
def quiz(new_page, embedded):
    return Instructor(new_page(), embedded).proctor_a_new_quiz()


def enter(driver, frame):
    driver.switch_to.default_content()
    driver.switch_to.frame(until(driver, lambda _: driver.find_element(By.ID, frame)))


def open_quiz(driver, server, title):
    driver.get(f"{server.lms_url}/practice/")
    # WebKit keeps no Secure cookie over plain HTTP, and the practice LMS's own form needs this one.
    token = driver.find_element(By.NAME, "csrfmiddlewaretoken").get_attribute("value")
    driver.add_cookie({"name": settings.CSRF_COOKIE_NAME, "value": token, "path": "/"})
    number = driver.find_element(By.NAME, "number")
    driver.execute_script("arguments[0].value = arguments[1]", number, random.SystemRandom().randrange(10**8, 10**9))
    shown(driver, "Be a student").click()
    card = until(driver, lambda _: driver.find_element(By.XPATH, f'//section[.//*[normalize-space()="{title}"]]'))
    driver.get(card.find_element(By.LINK_TEXT, "Sit the quiz").get_attribute("href"))
    enter(driver, "sameface")
    shown(driver, "I agree").click()


@pytest.mark.parametrize("browser_in_use", [firefox, webkit])
def test_an_honest_sitting_ends_clear_with_no_cookie_in_the_frame(browser_in_use, embedded, quiz):
    with browser_in_use() as driver:
        open_quiz(driver, embedded, quiz)
        assert not driver.execute_script(KEEPS_A_COOKIE)
        driver.execute_script(f"if (!window.scriptedCamera) {{ {camera_script()} }}")
        shown(driver, "Yes, start the camera").click()
        shown(driver, "Camera on", "self::p")
        time.sleep(15)
        enter(driver, "quiz")
        for number, button in enumerate(("Next", "Next", "Submit"), 1):
            shown(driver, f"Question {number} of 3", "self::p")
            driver.find_element(By.NAME, "answer").click()
            shown(driver, button).click()
        enter(driver, "sameface")
        shown(driver, "Your answers were submitted.", "self::p")
    assert embedded.ask(f"answer = Attempt.objects.get(exam__title={quiz!r}).result") == "clear"


def test_firefox_that_resists_fingerprinting_is_told_which_setting_scrambles_its_pictures(embedded, quiz):
    with firefox(**{"privacy.resistFingerprinting": True}) as driver:
        open_quiz(driver, embedded, quiz)
        shown(driver, "Yes, start the camera").click()
        shown(driver, "Your browser scrambles the picture", "self::h2")
        assert "privacy.resistFingerprinting" in driver.find_element(By.ID, "camera-help").text
        shown(driver, "Go on without a camera")
