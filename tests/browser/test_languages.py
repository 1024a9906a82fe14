"""A student who reads no English goes from consent to a reply."""

import re

import pytest
from django.utils.translation import gettext
from playwright.sync_api import expect

from proctoring.languages.readers import Reader
from tests.kit.browser import LAPTOP, PHONE, Instructor, Officer, Student, press, shot

pytestmark = pytest.mark.xdist_group("languages")

NOTE_PROMPTS = """() => {
    window.prompts = {};
    new MutationObserver(() => {
        const arrow = document.querySelector(".arrow").getBoundingClientRect();
        const viewer = document.getElementById("viewer").getBoundingClientRect();
        const side = arrow.x + arrow.width / 2 < viewer.x + viewer.width / 2 ? "left" : "right";
        if (arrow.width) prompts[document.getElementById("capture-prompt").textContent] = side;
    }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
}"""


class EnglishStudent(Student):
    """The practice LMS is English, whatever the browser asks Sameface for."""

    def __init__(self, page, server):
        page.context.route(f"{server.lms_url}/**", lambda route: route.continue_(headers=in_english(route.request)))
        super().__init__(page, server)


def in_english(request):
    return request.headers | {"accept-language": "en"}


@pytest.mark.parametrize(
    ("language", "browsers", "viewport", "reply"),
    [("es", "es-CO", LAPTOP, "Se me cayó la conexión."), ("ar", "en-GB", PHONE, "انقطع الاتصال لمدة 5 دقائق.")],
)
def test_from_consent_to_a_reply(embedded, new_page, language, browsers, viewport, reply):
    def said(english):
        with Reader.of([language]).reading():
            assert gettext(english) != english
            return gettext(english)

    quiz = Instructor(new_page(), embedded).proctor_a_new_quiz()
    student = EnglishStudent(new_page(viewport, camera={}, locale=browsers, timezone_id="America/Bogota"), embedded)
    tool = student.tool
    student.open_quiz(quiz)
    if not browsers.startswith(language):  # and so it is chosen, in a frame that keeps no cookie
        tool.get_by_label("Language: English").click()
        shot(student.page, "language-menu")
        press(tool, "العربية")
    expect(tool.get_by_role("heading", name=said("Before the camera starts"))).to_be_visible()
    expect(tool.locator("html")).to_have_attribute("dir", "rtl" if language == "ar" else "ltr")
    shot(student.page, f"{language}-consent")
    press(tool, said("I agree"))
    student.frame.evaluate(NOTE_PROMPTS)
    press(tool, said("Yes, start the camera"))
    expect(tool.get_by_text(said("Camera on"))).to_be_visible()
    # The self-view is a mirror, so the student's left is the screen's, whichever way the words run.
    prompts = student.frame.evaluate("prompts")
    assert [prompts[said(f"Turn your head to your {side}")] for side in ("left", "right")] == ["left", "right"]
    student.camera(person=None)
    expect(tool.get_by_text(said("We cannot see your face. Move into the picture."))).to_be_visible()
    shot(student.page, f"{language}-quiz")
    for number in (1, 2, 3):
        expect(student.quiz.get_by_text(f"Question {number} of 3")).to_be_visible()
        student.answer()
    expect(tool.get_by_role("heading", name=said("Your attempt has ended"))).to_be_visible()

    with student.page.context.expect_page() as opened:
        tool.get_by_text(said("See what was recorded")).click()
    record = opened.value
    expect(record.locator("main")).to_contain_text("UTC−5")
    record.get_by_label(said("Your words")).fill(reply)
    press(record, said("Send my explanation"))
    expect(
        record.get_by_text(said("Your words are now part of the case. An integrity officer will read them."))
    ).to_be_visible()
    assert record.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    shot(record, f"{language}-reply")

    officer = Officer(new_page(), embedded)
    officer.tool.get_by_role("link", name=student.name).click()
    expect(officer.tool.get_by_text(reply)).to_be_visible()
    expect(officer.tool.locator("main")).to_contain_text(re.compile(r"[AP]M UTC(?!−)"))
    seen = embedded.ask(f"answer = Consent.objects.get(person__name={student.name!r}).wording.language")
    assert seen == language
