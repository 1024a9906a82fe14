"""Chromium with third-party cookies blocked, the scripted camera, and the practice LMS's people."""

import base64
import json
import os
import random
import re
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.kit.posing import POSES, still

STUDENT, STAND_IN, VISITOR = "01", "05", "09"
"""People of the Pointing'04 set."""
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
PATIENCE_MS = 120_000

expect.set_options(timeout=PATIENCE_MS)


def camera_script(person=STUDENT, card=None, **settings):
    """`error` is a DOMException's name; `beside` is a second person; with `obeys=False` the head never turns."""
    people = needs.shared_faces() / "pointing04"
    stills = {
        f"{who} {series} {pose}": base64.b64encode(still(people / who, series, pose).read_bytes()).decode()
        for who in {STUDENT, STAND_IN, VISITOR, person} - {None}
        for series in (1, 2)
        for pose in POSES
    }
    if card:  # a JPEG, which is in view while the page asks for an ID card
        stills["card"] = base64.b64encode(card).decode()
    source = Path(__file__).with_name("camera.js").read_text().rstrip().rstrip(";")
    return f"({source})({json.dumps({'person': person, 'obeys': True, 'stills': stills, **settings})})"


def steer_camera(frame, **settings):
    frame.evaluate("settings => { Object.assign(scriptedCamera, settings) }", settings)


def launched(browser_type, *more_flags):
    path = os.environ.get("SAMEFACE_TEST_CHROMIUM") or needs.program("chromium", "chromium-browser", "google-chrome")
    flags = ["--test-third-party-cookie-phaseout", "--disable-gpu", "--disable-quic", *more_flags]
    return closing(browser_type.launch(executable_path=path, args=flags))


@contextmanager
def chromium():
    with sync_playwright() as playwright, launched(playwright.chromium) as browser:
        yield browser


@pytest.fixture(scope="module")
def browser():
    """Not for the whole run: while Playwright's event loop lives, Django refuses to query in this thread."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. A script error or a breach of the content policy fails the test."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def new_page(viewport=LAPTOP, camera=None, **options):
        context = browser.new_context(viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", note_breach)
        if camera is not None:
            context.add_init_script(camera_script(**camera))
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert not faults


def shot(page, name):
    """Saves a screenshot if SAMEFACE_TEST_SHOTS names a folder."""
    if folder := os.environ.get("SAMEFACE_TEST_SHOTS"):
        page.screenshot(path=Path(folder, f"{name}-{page.viewport_size['width']}.png"), full_page=True)


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def enrol_and_check(tool, until="sitting"):
    """From the first screen of the student's page, wherever it is framed."""
    press(tool, "I agree")
    press(tool, "Yes, start the camera")
    expect(tool.locator("body")).to_have_attribute("data-step", until)


class LmsUser:
    def __init__(self, page, server, button):
        self.page, self.server = page, server
        self.tool = page.frame_locator("#sameface")
        page.goto(f"{server.lms_url}/practice/")
        self.before_choosing()
        press(page, button)
        page.wait_for_url(re.compile("course|sameface"))

    def before_choosing(self):
        pass

    @property
    def frame(self):
        """Sameface's frame, for what a locator cannot do."""
        return self.page.locator("#sameface").element_handle().content_frame()

    def quiz_card(self, title):
        self.page.goto(f"{self.server.lms_url}/practice/course/")
        return self.page.get_by_role("region", name=title, exact=True)


class Officer(LmsUser):
    def __init__(self, page, server):
        super().__init__(page, server, "Be the officer")


class Instructor(LmsUser):
    def __init__(self, page, server):
        super().__init__(page, server, "Be the instructor")

    def proctor_a_new_quiz(self):
        title = f"Quiz {random.SystemRandom().randrange(10**9)}"
        self.page.get_by_label("New quiz").fill(title)
        press(self.page, "Add")
        switch = self.page.get_by_role("region", name=title).get_by_role("switch")
        switch.click()
        expect(switch).to_have_attribute("aria-checked", "true")
        return title

    def open_results(self, title):
        self.quiz_card(title).get_by_role("link", name="Results").click()
        expect(self.tool.get_by_role("heading", name=title)).to_be_visible()

    def row_of(self, student, title):
        self.open_results(title)
        return self.tool.get_by_role("row").filter(has_text=student.name)


class Student(LmsUser):
    def __init__(self, page, server, number=None):
        self.number = number or random.SystemRandom().randrange(10**8, 10**9)
        self.name, self.quiz = f"Demo student {self.number}", page.frame_locator("#quiz")
        super().__init__(page, server, "Be a student")

    def before_choosing(self):
        self.page.get_by_role("spinbutton").fill(str(self.number))

    def open_quiz(self, title):
        self.quiz_card(title).get_by_role("link", name="Sit the quiz").click()

    def get_in(self, title):
        self.open_quiz(title)
        enrol_and_check(self.tool)
        expect(self.quiz.get_by_text("Question 1 of 3")).to_be_visible()

    def camera(self, **settings):
        steer_camera(self.frame, **settings)

    def answer(self):
        self.quiz.get_by_role("radio").first.check()
        self.quiz.locator("button.primary").click()

    def submit(self, first_question=1):
        for number in range(first_question, 4):
            expect(self.quiz.get_by_text(f"Question {number} of 3")).to_be_visible()
            self.answer()
        expect(self.tool.get_by_role("heading", name="Your attempt has ended")).to_be_visible()
