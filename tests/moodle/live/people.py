"""What students and teachers do in Moodle."""

import re
from urllib.parse import parse_qsl

from playwright.sync_api import expect

from tests.kit.browser import enrol_and_check, press, steer_camera
from tests.moodle.live.site import Login, parameter

PLUGIN = "/mod/quiz/accessrule/sameface"
SECRET = "Secret question"
SETTLED = "document.readyState === 'complete' && window.M?.util.pending_js.length === 0"
ANSWERS = ["first", "second", "third"]


class Student(Login):
    def __init__(self, page, url, user):
        super().__init__(page, url, user.username, user.password)
        self.user, self.tokens, self.camera_starts = user, {}, 0
        self.context.on("request", self._note_tokens)
        self.context.expose_function("noteCameraStart", self._note_camera_start)
        self.context.add_init_script("""if (navigator.mediaDevices) {
            const start = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
            navigator.mediaDevices.getUserMedia = (wanted) => (noteCameraStart(), start(wanted));
        }""")

    def _note_tokens(self, request):
        if f"{PLUGIN}/lease.php" in request.url:
            self.tokens |= {k: v for k, v in parse_qsl(request.post_data) if k in {"jwt", "lease", "attempt"}}

    def _note_camera_start(self):
        self.camera_starts += 1

    @property
    def tool(self):
        return self.page.frame_locator("[name=sameface-tool]")

    @property
    def quiz(self):
        return self.page.frame_locator("[name=sameface-quiz]")

    def camera(self, **settings):
        steer_camera(self.page.frame("sameface-tool"), **settings)

    def press_start(self, quiz):
        self.visit(f"/mod/quiz/view.php?id={quiz}").locator(".quizstartbuttondiv [type=submit]").click()

    def pass_check(self, tool=None, until="sitting"):
        """Enrols first, if this student has not."""
        tool = tool or self.tool
        first = tool.get_by_role("button", name=re.compile("I agree|Start the camera"))
        if first.inner_text().startswith("I agree"):
            enrol_and_check(tool, until)
        else:
            first.click()
        expect(tool.locator("body")).to_have_attribute("data-step", until)

    def get_in(self, quiz, page=1):
        self.press_start(quiz)
        self.pass_check()
        self.sees(page)

    def sees(self, number):
        expect(self.page.locator("[name=sameface-quiz]")).to_be_visible()
        expect(self.quiz.get_by_text(f"{SECRET} {number}")).to_be_visible()

    def type(self, number):
        self.sees(number)
        self.quiz.locator(".que input[type=text]").fill(ANSWERS[number - 1])

    def answer(self, *numbers):
        for number in numbers:
            self.type(number)
            self.quiz.locator("[name=next]").click()

    def settle(self, button):
        """Waits for the quiz page that has this button, and for its scripts."""
        expect(self.quiz.get_by_role("button", name=button)).to_be_visible()
        self.page.frame("sameface-quiz").wait_for_function(SETTLED, polling=250)

    def hand_in(self):
        self.settle("Submit all and finish")
        press(self.quiz, "Submit all and finish")
        press(self.quiz.get_by_role("dialog"), "Submit all and finish")

    def finish(self, *numbers):
        self.answer(*numbers)
        self.hand_in()
        self.sees_the_end()

    def sees_the_end(self):
        expect(self.page.get_by_role("link", name="Continue")).to_be_visible()
        expect(self.tool.get_by_role("heading", name="Your attempt has ended")).to_be_visible()

    def sees_the_camera_off(self, why):
        expect(self.page.get_by_text(why)).to_be_visible()
        expect(self.tool.locator("video")).to_have_count(0)
        assert self.page.frame("sameface-tool").url == "about:blank"

    def sit_without_sameface(self, quiz):
        """Starts and submits a quiz whose gate is not in place."""
        attempt = parameter(self.post("/mod/quiz/startattempt.php", cmid=quiz).url, "attempt")
        self.post("/mod/quiz/processattempt.php", attempt=attempt, finishattempt=1)
        return attempt

    def offer(self, quiz, **tokens):
        """Posts tokens as the shell does, and returns Moodle's answer."""
        return self.post(f"{PLUGIN}/lease.php", **{"cmid": quiz, "attempt": 1} | tokens).json()

    def is_shut_out(self, quiz, attempt=None):
        """Tries every page that shows questions, with no shell and no JavaScript."""
        form = {"_qf__mod_quiz_form_preflight_check_form": 1, "submitbutton": 1, "sameface": 1}
        pages = [
            self.post("/mod/quiz/startattempt.php", cmid=quiz),
            self.post("/mod/quiz/startattempt.php", cmid=quiz, **form),
        ]
        if attempt:
            pages += [
                self.get(f"/mod/quiz/{script}.php", attempt=attempt) for script in ("attempt", "summary", "review")
            ]
        return all("quizaccess-sameface-needed" in page.text() and SECRET not in page.text() for page in pages)


class Teacher(Login):
    def __init__(self, page, url, user):
        super().__init__(page, url, user.username, user.password)

    def open_results(self, quiz):
        self.visit(f"/mod/quiz/view.php?id={quiz}").get_by_role("link", name="Sameface results").click()
        self.page.wait_for_url(re.compile("/exams/"))

    def results_of(self, user, quiz):
        self.open_results(quiz)
        return self.page.get_by_role("row").filter(has_text=user.name)

    def set_gate(self, quiz, action):
        self.visit(f"/mod/quiz/view.php?id={quiz}").get_by_role("link", name=action).click()
        press(self.page, action)
        self.page.wait_for_url(re.compile("view.php"))
