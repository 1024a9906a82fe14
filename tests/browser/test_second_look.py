"""Doubts are put to the student before they are put to an officer."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.kit.browser import PHONE, Instructor, Officer, Student, press, shot

pytestmark = pytest.mark.xdist_group("second-look")


def test_a_loop_does_not_end_clear_and_an_honest_student_who_is_asked_does(new_page, embedded):
    instructor = Instructor(new_page(), embedded)
    quiz = instructor.proctor_a_new_quiz()
    looper, honest = Student(new_page(camera={}), embedded), Student(new_page(PHONE, camera={}), embedded)
    looper.get_in(quiz)
    looper.camera(loopSeconds=6)
    honest.get_in(quiz)
    honest.page.wait_for_timeout(12_000)

    honest.quiz.get_by_role("radio").first.check()
    honest.frame.evaluate("scriptedCamera.label = 'Another'; scriptedCamera.tracks.forEach(track => track.stop())")
    expect(honest.tool.locator("#second-look-text[aria-live]")).to_contain_text("Please do a quick check")
    expect(honest.quiz.get_by_role("radio").first).to_be_focused()
    expect(honest.tool.get_by_role("button", name="Do it now")).to_be_in_viewport(ratio=1)
    shot(honest.page, "second-look-asked")
    assert Axe().run(honest.frame).violations_count == 0
    press(honest.tool, "Do it now")
    expect(honest.tool.locator("#second-look-prompt")).to_contain_text("Turn your head")
    shot(honest.page, "second-look-turn")
    expect(honest.tool.get_by_text("Thank you")).to_be_visible()
    honest.page.wait_for_timeout(15_000)
    honest.submit()

    expect(looper.tool.get_by_role("button", name="Do it now")).to_be_visible()
    shot(looper.page, "second-look-asked")
    press(looper.tool, "Do it now")
    looper.answer()  # the quiz is never blocked
    shot(looper.page, "second-look-turn")
    expect(looper.tool.get_by_text("We did not see that movement")).to_be_visible()
    embedded.ask(f"SecondLook.objects.filter(sitting__attempt__person__name={looper.name!r}).update(tries=2)")
    press(looper.tool, "Do it now")
    expect(looper.tool.get_by_text("Thank you")).to_be_visible()
    looper.submit(first_question=2)

    expect(instructor.row_of(honest, quiz).locator(".badge")).to_have_text("Clear")
    instructor.tool.get_by_role("link", name=honest.name).click()
    expect(instructor.tool.get_by_role("definition").filter(has_text="The second look was passed")).to_have_count(2)
    shot(instructor.page, "second-look-passed")
    expect(instructor.row_of(looper, quiz).locator(".badge")).to_have_text("Flagged")
    officer = Officer(new_page(), embedded)
    officer.tool.get_by_role("link", name=looper.name).click()
    incident = officer.tool.get_by_role("region", name="1 Not a live face")
    expect(incident).to_contain_text("A second look was asked for and was not passed")
    expect(incident.locator("figure")).to_have_count(3)
    shot(officer.page, "second-look-failed")
