"""An exam office runs one exam under "wait for staff", from the reminder to the report."""

import email
import email.policy

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.kit.browser import PHONE, STAND_IN, Instructor, Officer, Student, press, shot
from tests.kit.servers import embedded_server

pytestmark = pytest.mark.xdist_group("exam period")


@pytest.fixture
def server(tmp_path):
    """Its own, since it sends mail and its board shows every exam."""
    with embedded_server(tmp_path, SAMEFACE_EMAIL_URL=f"filemail:///{tmp_path}/mail") as server:
        yield server
        assert "Traceback" not in server.logs(), server.logs()


def mail_about(server, page, subject):
    for _ in range(240):
        sent = [
            email.message_from_string(text.lstrip(), policy=email.policy.default)
            for file in server.folder.glob("mail/*")
            for text in file.read_text().split("-" * 79)[:-1]
        ]
        if found := [each for each in sent if subject in each["subject"]]:
            return found
        page.wait_for_timeout(500)
    return []


def go_to(officer, section, page):
    officer.tool.get_by_role("navigation", name="Main").get_by_role("link", name=section).click()
    officer.tool.get_by_role("navigation", name="In this section").get_by_role("link", name=page).click()


def test_an_exam_that_waits_for_staff_from_the_reminder_to_the_report(server, new_page):
    instructor = Instructor(new_page(), server)
    quiz = instructor.proctor_a_new_quiz()
    instructor.open_results(quiz)
    instructor.tool.get_by_role("link", name="Settings").click()
    instructor.tool.get_by_label("They wait until staff admit them").check()
    press(instructor.tool, "Save")
    expect(instructor.tool.get_by_text("The settings are saved.")).to_be_visible()

    # Before: one student opens Sameface and does not enrol, and is reminded once.
    blocked = Student(new_page(PHONE, camera={"error": "NotAllowedError"}), server)
    blocked.page.get_by_role("link", name="Open Sameface").click()
    press(blocked.tool, "I agree")
    officer = Officer(new_page(), server)
    office = officer.tool
    go_to(officer, "Courses", "Coming exams")
    expect(office.get_by_role("row").filter(has_text=quiz)).to_contain_text("1 missing")
    shot(officer.page, "period-coming")
    press(office, "Remind 1 student")
    [reminder] = mail_about(server, officer.page, "Get ready")
    assert blocked.name in reminder.get_content()
    assert quiz in reminder.get_content()
    expect(office.get_by_text("Nobody is left to remind.")).to_be_visible()

    # During: their camera is blocked, so they wait, and ask.
    go_to(officer, "Courses", "Running now")
    swapper = Student(new_page(camera={}), server)
    swapper.get_in(quiz)
    blocked.open_quiz(quiz)
    press(blocked.tool, "Yes, start the camera")
    expect(blocked.tool.get_by_role("heading", name="You are waiting for staff")).to_be_in_viewport()
    expect(blocked.tool.get_by_text("no time limit is running")).to_be_visible()
    expect(blocked.tool.get_by_role("button", name="Go on")).to_have_count(0)
    press(blocked.tool, "Ask for help")
    blocked.tool.get_by_label("Your message to staff").fill("<b>My camera</b> is blocked")
    press(blocked.tool, "Send")
    row = office.get_by_role("row").filter(has_text=blocked.name)
    expect(row).to_contain_text("<b>My camera</b> is blocked")
    expect(row).to_contain_text("The camera does not work")
    shot(officer.page, "period-board")
    row.get_by_role("button", name="Answer").click()
    office.get_by_label("Your message").fill("Call the office, and show your card.")
    press(office.locator("#answer"), "Send")
    expect(blocked.tool.get_by_text("Call the office, and show your card.")).to_be_visible()
    shot(blocked.page, "period-waiting")
    assert blocked.page.locator("#quiz").get_attribute("src") is None
    assert server.ask(f"answer = Attempt.objects.get(person__name={blocked.name!r}).started_at") is None
    row.get_by_role("button", name="Admit").click()
    expect(blocked.quiz.get_by_text("Question 1 of 3")).to_be_visible()

    choice = swapper.quiz.get_by_role("radio").first
    choice.check()
    press(office, "Write to everybody")
    office.get_by_label("Your announcement").fill("Question 2 has a misprint.")
    press(office.locator("#announce"), "Send")
    for student in (blocked, swapper):
        expect(student.tool.get_by_text("Question 2 has a misprint.")).to_be_visible()
        shot(student.page, "period-announced")
    expect(choice).to_be_focused()

    swapper.camera(person=STAND_IN)
    row = office.get_by_role("row").filter(has_text=swapper.name)
    expect(row).to_contain_text("Different person Happening now")
    shot(officer.page, "period-incident")
    for student in (blocked, swapper):
        student.submit()

    # After: two more students had lost their connection for three minutes.
    server.ask(f"""
        from tests.kit.rows import START, an_attempt, moment_of
        for _ in range(2):
            an_attempt(Exam.objects.get(title={quiz!r}), "m" * 20, ended_at=moment_of(START + 200))
    """)
    office.get_by_role("link", name="Review").click()
    office.get_by_role("link", name="Decide many at once").click()
    expect(office.get_by_text("Ticked: 2 of 2")).to_be_visible()
    expect(office.get_by_role("listitem").filter(has_text=swapper.name)).to_contain_text("A different person may")
    office.get_by_label("Reason").fill("The campus network failed.")
    press(office, "Clear the ticked attempts")
    expect(office.get_by_text("Recorded for 2 cases.")).to_be_visible()
    expect(office.get_by_role("rowheader")).to_contain_text([swapper.name])

    office.get_by_role("link", name="Period report").click()
    figures = office.locator(".figures > div")
    expect(figures).to_contain_text(["Attempts4", "Incomplete0", "Flagged3", "Flags upheld0", "Flags undecided1"])
    shot(officer.page, "period-report")
    with officer.page.expect_download() as download:
        office.get_by_role("link", name="Download XLSX").click()
    with download.value.path().open("rb") as file:
        heads, *lines = openpyxl.load_workbook(file).active.values
    [line] = [dict(zip(heads, line, strict=False)) for line in lines if quiz in line]
    assert (line["Attempts"], line["Confirmed by staff"], line["Flagged"]) == (4, 1, 3)
