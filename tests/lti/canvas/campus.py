"""A running Sameface with a fake Canvas beside it, and the people who use both in Chromium."""

import re

import pytest
import requests
from playwright.sync_api import expect

from tests.kit.administrator import log_in_administrator
from tests.kit.browser import LAPTOP, PHONE, press, shot, steer_camera

COUNT_VERDICTS = """() => {
  const [parse, since] = [JSON.parse, Date.now()];
  let judged = 0;
  JSON.parse = (text) => {
    const message = parse(text);
    judged += message?.judged ? message.every : 0;
    return message;
  };
  window.wellWatched = () => judged >= Math.max(10, (0.85 * (Date.now() - since)) / 1000);
}"""
"""A busy server misses seconds, so a short attempt goes on until `wellWatched()` says that most were judged."""


def look(page, name):
    """At both widths, and nothing may stick out of a phone's screen."""
    for viewport in (PHONE, LAPTOP):
        page.set_viewport_size(viewport)
        shot(page, f"canvas-{name}")
        for frame in page.frames:
            assert frame.evaluate("document.documentElement.scrollWidth <= innerWidth || !innerWidth")


def try_until(tool, passed):
    """On a busy machine a try can time out, and a student then tries again."""
    again = tool.get_by_role("button", name="Try again")
    for _ in range(3):
        expect(passed.or_(again).filter(visible=True)).to_be_visible()
        if passed.is_visible():
            return
        again.click()
    pytest.fail("Three tries failed")


def connect(page, server, canvas):
    """As an administrator does it: the configuration URL, then the two keys."""
    log_in_administrator(page, server)
    page.get_by_role("link", name="Platforms", exact=True).click()
    page.get_by_role("link", name="Canvas", exact=True).click()
    canvas.tool = requests.get(page.get_by_text("configuration.json").inner_text()).json()
    page.get_by_label("Canvas's address").fill(canvas.url)
    page.get_by_label("Hosting").select_option(label="Self-hosted")
    page.get_by_label("Client ID").fill(canvas.lti_client_id)
    look(page, "lti-key")
    press(page, "Save and go on")
    page.get_by_label("Client ID of the API key").fill(canvas.api_client_id)
    page.get_by_label("Secret").fill(canvas.api_secret)
    page.get_by_label("This Canvas has New Quizzes").check()
    canvas.allowed_scopes = page.locator("li code").all_inner_texts()
    look(page, "api-key")
    press(page, "Save")
    expect(page.get_by_text("The API key is saved.")).to_be_visible()


class CanvasUser:
    kind = "Student"

    def __init__(self, page, canvas, course):
        self.page, self.canvas, self.course = page, canvas, course
        self.user, self.tool = canvas.enrol(course, self.kind), page.frame_locator("#tool")
        page.goto(f"{canvas.url}/login/as/{self.user.id}")

    def open_from_navigation(self):
        self.page.goto(f"{self.canvas.url}/courses/{self.course.id}/external_tools/1")

    def quiz_url(self, quiz):
        folder = "quizzes" if quiz.kind == "classic" else "assignments"
        return f"{self.canvas.url}/courses/{self.course.id}/{folder}/{quiz.id}"


class Teacher(CanvasUser):
    kind = "Teacher"

    def card(self, quiz):
        return self.tool.get_by_role("region", name=quiz.title, exact=True)

    def proctor(self, *quizzes):
        self.open_from_navigation()
        expect(self.tool.get_by_role("heading", name="Authorise Sameface")).to_be_visible()
        look(self.page, "authorise")
        press(self.tool, "Authorise in Canvas")
        press(self.tool, "Authorize")
        for quiz in quizzes:
            press(self.card(quiz), "Switch on")
            expect(self.tool.get_by_text(f"{quiz.title} is proctored.")).to_be_visible()


class Sitting:
    """One student's visit to one quiz. Its steps are apart, so that several can take each one side by side."""

    def __init__(self, student, quiz, framed=False):
        """`framed` is a Canvas that ignores the link's wish for a page of its own."""
        self.student, self.quiz, self.context = student, quiz, student.page.context
        student.page.goto(student.quiz_url(quiz))
        way_in = student.page.get_by_role("link", name=re.compile("Start it here"))
        if framed:
            student.page.goto(way_in.get_attribute("href").replace("display=borderless", ""))
            way_in = student.tool.get_by_role("button", name="Open Sameface")
            expect(way_in).to_be_visible()
            look(student.page, "hand-over")
        with self.context.expect_page() as opened:
            way_in.click()
        self.tool, self.tab = opened.value, None

    def begin_enrolment(self):
        for button in ("I agree", "Yes, start the camera"):
            press(self.tool, button)

    def begin_check(self):
        self.tool.locator('[data-action="begin"]:visible').click()

    def wait_until_in(self):
        try_until(self.tool, self.tool.get_by_role("button", name="Open the quiz"))

    def open_quiz(self):
        self.wait_until_in()
        assert self.tool.locator("#canvas-code").input_value() == ""
        with self.context.expect_page() as opened:
            press(self.tool, "Open the quiz")
        self.tab = opened.value

    def take(self):
        expect(self.tab.get_by_role("heading", name=self.quiz.title)).to_be_visible()
        assert self.tab.evaluate("opener") is None
        if self.quiz.kind == "new":
            self.tab.get_by_label("Access code").fill(self.tool.get_by_label("access code").input_value())
        press(self.tab, "Take the Quiz")
        self.tool.evaluate(COUNT_VERDICTS)
        expect(self.tab.get_by_text("Question 1")).to_be_visible()

    def work(self):
        self.tool.wait_for_function("() => wellWatched()", polling=500)

    def camera(self, **settings):
        steer_camera(self.tool, **settings)

    def submit(self):
        press(self.tab, "Submit Quiz")
        expect(self.tab.get_by_role("button", name="Take the Quiz")).to_be_visible()
        self.tab.close()

    def close_camera_s_tab(self):
        """Past the browser's warning, which must come."""
        self.tool.get_by_role("heading", name=self.quiz.title).click()
        with self.tool.expect_event("dialog") as warned:
            self.tool.close(run_before_unload=True)
        assert warned.value.type == "beforeunload"
        with self.tool.expect_event("close"):
            warned.value.accept()

    def ends_by_itself(self):
        expect(self.tool.get_by_role("heading", name="Your attempt has ended")).to_be_visible()
        assert self.tool.evaluate("scriptedCamera.tracks.every(track => track.readyState === 'ended')")
        assert self.tool.locator("#canvas-code").input_value() == ""
        self.tool.close()


def each(sittings, *steps):
    for step in steps:
        for sitting in sittings:
            getattr(sitting, step)()


def results_of(server, course):
    """Quiz, student, attempt number, result and the kinds of incident that count."""
    return server.ask(f"""
        attempts = Attempt.objects.filter(exam__course__lms_id={course.context_id!r})
        answer = sorted(
            [a.exam.title, a.person.name, a.number, a.result, a.cause,
             sorted(set(a.incidents.filter(standing="counts").values_list("kind", flat=True)))]
            for a in attempts
        )
    """)
