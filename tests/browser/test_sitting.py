"""From the instructor's switch to the officer's decision."""

import pytest
from playwright.sync_api import expect

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import enrol_from_images, matches_photo
from proctoring.recognition.vision.images import read_photo
from tests import needs
from tests.kit.browser import PHONE, STAND_IN, STUDENT, Instructor, Officer, Student, enrol_and_check, press, shot
from tests.kit.posing import take_of

SEND_ONE_FRAME_IN_TEN = """() => {
    const send = WebSocket.prototype.send;
    let count = 0;
    WebSocket.prototype.send = function (data) {
        if (typeof data === "string" || count++ % 10 === 0) send.call(this, data);
    };
}"""


def who_is_in(figure, engine):
    image = figure.get_by_role("img")
    image.scroll_into_view_if_needed()
    data = image.evaluate("async img => [...new Uint8Array(await (await fetch(img.src)).arrayBuffer())]")
    for person in (STUDENT, STAND_IN):
        stills = take_of(needs.shared_faces() / "pointing04" / person).enrolment
        gallery = enrol_from_images(engine, DEFAULT_POLICY, [read_photo(path.read_bytes()) for path in stills])
        if matches_photo(engine, DEFAULT_POLICY, gallery, read_photo(bytes(data))):
            return person
    return None


@pytest.mark.parametrize(
    "way_to_run", [pytest.param(way, marks=pytest.mark.xdist_group(way)) for way in ("embedded", "production")]
)
def test_four_students_sit_a_quiz_and_an_officer_rules_on_the_swap(way_to_run, request, new_page, engine):
    server = request.getfixturevalue(way_to_run)
    before = server.logs().count("Traceback")  # other tests share the server
    instructor = Instructor(new_page(), server)
    quiz = instructor.proctor_a_new_quiz()
    honest = Student(new_page(PHONE, camera={}), server)
    swapper, sparse, absentee = (Student(new_page(camera={}), server) for _ in range(3))

    absentee.page.get_by_role("link", name="Open Sameface").click()
    enrol_and_check(absentee.tool, until="practised")
    expect(absentee.tool.get_by_role("definition")).to_have_count(4)
    shot(absentee.page, "practised")
    absentee.open_quiz(quiz)
    expect(absentee.tool.get_by_role("button", name="Start the camera")).to_be_visible()
    absentee.camera(person=STAND_IN)
    press(absentee.tool, "Start the camera")
    for student in (honest, swapper, sparse):
        student.open_quiz(quiz)
        for button in ("I agree", "Yes, start the camera"):
            press(student.tool, button)

    expect(sparse.quiz.get_by_text("Question 1 of 3")).to_be_visible()
    sparse.frame.evaluate(SEND_ONE_FRAME_IN_TEN)
    for student in (honest, swapper):
        expect(student.tool.get_by_role("status")).to_have_text("Camera on")
    swapper.page.wait_for_timeout(3000)
    swapper.camera(person=STAND_IN)

    for _ in range(2):
        expect(absentee.tool.get_by_text("That did not work.")).to_be_visible()
        expect(absentee.tool.get_by_role("button", name="Go on to the quiz")).to_be_hidden()
        press(absentee.tool, "Try again")
    expect(absentee.tool.get_by_role("button", name="Go on to the quiz")).to_be_visible()
    assert absentee.page.locator("#quiz").get_attribute("src") is None
    shot(absentee.page, "way-on")
    press(absentee.tool, "Go on to the quiz")

    honest.answer()
    honest.page.reload()
    expect(honest.quiz.get_by_text("Question 2 of 3")).to_be_visible()
    for _ in range(20):
        if "Flagged" in instructor.row_of(swapper, quiz).inner_text():
            break
        instructor.page.wait_for_timeout(2000)
    expect(instructor.row_of(swapper, quiz)).to_contain_text("Flagged", timeout=1000)
    swapper.camera(person=STUDENT)
    honest.page.wait_for_timeout(12_000)
    shot(honest.page, "quiz")
    shot(swapper.page, "quiz")
    honest.submit(first_question=2)
    for student in (swapper, sparse, absentee):
        student.submit()

    expect(instructor.row_of(honest, quiz)).to_contain_text("Clear")
    rows = instructor.tool.get_by_role("row")
    expect(rows.filter(has_text=honest.name)).to_contain_text("identity not confirmed")
    expect(rows.filter(has_text=sparse.name).locator(".badge")).to_have_text("Incomplete")
    expect(rows.filter(has_text=absentee.name)).to_contain_text("three failed tries")
    expect(rows.filter(has_text=absentee.name).locator(".badge")).to_have_text("Flagged")
    shot(instructor.page, "results")

    officer = Officer(new_page(), server)
    expect(officer.tool.get_by_role("link", name=swapper.name)).to_be_visible()
    expect(officer.tool.get_by_role("link", name=honest.name)).to_have_count(0)
    officer.tool.get_by_role("link", name=swapper.name).click()
    figures = officer.tool.get_by_role("region", name="1 Different person").locator("figure")
    shown = [who_is_in(figures.filter(has_text=name), engine) for name in ("Enrolment", "Before", "During", "After")]
    assert shown == [STUDENT, STUDENT, STAND_IN, STUDENT]
    officer.tool.get_by_label("Reason").fill("Another person sat part of the quiz.")
    press(officer.tool, "Refer to a hearing")
    expect(officer.tool.get_by_text("Recorded: Referred to a hearing.")).to_be_visible()
    assert server.logs().count("Traceback") == before, server.logs()
