"""An officer, a student and an instructor each do their part of a review, inside the LMS's frame."""

import openpyxl
import pypdf
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.kit.browser import PHONE, Instructor, Officer, Student, press, shot

pytestmark = pytest.mark.xdist_group("review")


def seed(server, quiz, student):
    """Two flagged attempts and a clear one. The worst is the student's."""
    server.ask(f"""
        from proctoring.workflows.roster import note_person
        from tests.kit.rows import an_attempt
        from tests.proctoring.web.review.office import SWAP, a_jpeg, keep
        from proctoring.vault import files

        exam = Exam.objects.get(title={quiz!r})
        platform = exam.course.platform
        person = note_person(platform, "student-{student.number}", {student.name!r})
        enrolment = Enrolment.objects.create(person=person, engine="sface", portrait=files.save(a_jpeg(90)))
        attempt = an_attempt(exam, person=person, enrolment=enrolment, **SWAP)
        for moment in ("before", "at", "after"):
            keep(attempt, attempt.incidents.get(), moment)
        an_attempt(exam, person=note_person(platform, "a {quiz}", "=1+1"), incidents=[("absent", 10, 30)])
        an_attempt(exam, person=note_person(platform, "b {quiz}", "<b>Clear</b>"))
    """)


def follow(where, name):
    where.get_by_role("link", name=name).first.click()


def decide(tool, button, reason, recorded):
    tool.get_by_label("Reason").fill(reason)
    press(tool, button)
    expect(tool.get_by_role("status")).to_have_text(f"Recorded: {recorded}.")


def download(user, name, folder):
    with user.page.expect_download() as started:
        follow(user.tool, name)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_a_flag_is_reviewed_answered_heard_contested_and_exported(new_page, embedded, tmp_path):
    instructor = Instructor(new_page(), embedded)
    quiz, student = instructor.proctor_a_new_quiz(), Student(new_page(PHONE), embedded)
    seed(embedded, quiz, student)
    officer = Officer(new_page(), embedded)
    tool = officer.tool

    def key(name, then_heading):
        officer.frame.wait_for_load_state()
        tool.locator("h1").click()
        officer.page.keyboard.press(name)
        expect(tool.get_by_role("heading", name=then_heading, exact=True)).to_be_visible()
        officer.frame.wait_for_load_state()

    # The queue, by keyboard
    expect(tool.get_by_role("heading", name="Review")).to_be_visible()
    key("/", "Review")
    officer.page.keyboard.type(f"{quiz}\n")
    expect(tool.get_by_role("link", name="Remove the filters")).to_be_visible()
    expect(tool.get_by_role("rowheader")).to_have_text([student.name, "=1+1"])
    key("j", "Review")
    officer.page.keyboard.press("t")
    expect(tool.get_by_role("row").filter(has_text=student.name)).to_contain_text("With Demo officer")
    key("j", "Review")
    officer.page.keyboard.press("Enter")

    # The evidence, a question, and the next attempt
    pictures = tool.get_by_role("region", name="Different person").get_by_role("img")
    expect(pictures).to_have_count(4)
    for picture in pictures.all():
        picture.scroll_into_view_if_needed()
        expect(picture).to_have_js_property("naturalWidth", 320)
    shot(officer.page, "review-attempt")
    asked_url = officer.frame.url
    decide(tool, "Ask the student", "Who was at your office?", "Asked the student")
    key("n", "=1+1")
    decide(tool, "Clear the attempt", "A short break", "Cleared")

    # The student lands on the question, and answers it on a phone
    follow(student.page, "Open Sameface")
    expect(student.tool.get_by_text("A question for you")).to_be_visible()
    follow(student.tool, quiz)
    expect(student.tool.get_by_text("Who was at your office?")).to_be_visible()
    student.tool.get_by_label("About").select_option(label="1. Different person")
    student.tool.get_by_label("Your words").fill("My <b>sister</b> sat down")
    press(student.tool, "Send my explanation")
    expect(student.tool.get_by_text("The student explained incident 1")).to_be_visible()
    shot(student.page, "review-own-attempt")

    # The hearing
    key("q", "Review")
    follow(tool, student.name)
    expect(tool.get_by_text("My <b>sister</b> sat down")).to_be_visible()
    decide(tool, "Refer to a hearing", "She answered questions", "Referred to a hearing")
    case_file = pypdf.PdfReader(download(officer, "Download the case file", tmp_path))
    assert "She answered questions" in "".join(page.extract_text() for page in case_file.pages)
    decide(tool, "The hearing upheld it", "Minute 12", "Upheld at a hearing")
    tool.get_by_text("A link for the student").click()
    press(tool, "Make a link")
    link = tool.locator(".secret").inner_text()
    follow(tool.get_by_role("navigation", name="Main"), "Review")
    follow(tool, "Flag rates")
    expect(tool.get_by_role("row").filter(has_text=quiz).get_by_role("cell")).to_have_text(
        ["3", "2 (66.7%)", "1", "1", "0", "0"]
    )

    # Shut out of the LMS, the student contests by the link, whose secret is in no address that is sent
    outside, sent = new_page(), []
    outside.on("request", lambda request: sent.extend([request.url, request.headers.get("referer", "")]))
    outside.goto(link)
    assert "#" not in outside.evaluate("location.href")
    press(outside, "Open my attempt")
    outside.get_by_label("Your words").fill("The panel did not hear my sister")
    press(outside, "Contest the decision")
    expect(outside.get_by_text("Contested", exact=True)).to_be_visible()
    assert not Axe().run(outside).response["violations"]
    assert link.partition("#")[2] not in " ".join(url.partition("#")[0] for url in sent) + embedded.logs()

    # The instructor sees no face, opens a case on a clear attempt, exports, and makes a token
    instructor.row_of(student, quiz).get_by_role("link").first.click()
    expect(instructor.tool.get_by_text("Face images are shown only")).to_be_visible()
    assert instructor.frame.url.partition("?")[0] == asked_url.partition("?")[0]
    expect(instructor.tool.locator("main img")).to_have_count(0)
    follow(instructor.tool, quiz)
    follow(instructor.tool, "<b>Clear</b>")
    decide(instructor.tool, "Open a case", "Its answers match another's", "Case opened")
    follow(instructor.tool, quiz)
    follow(instructor.tool, "Export")
    names = openpyxl.load_workbook(download(instructor, "Excel", tmp_path)).active["A"][1:]
    assert {(cell.value, cell.data_type) for cell in names} == {
        (it, "s") for it in (student.name, "=1+1", "<b>Clear</b>")
    }
    assert "'=1+1" in download(instructor, "CSV", tmp_path).read_text("utf-8-sig")
    follow(instructor.tool, "API tokens")
    instructor.tool.get_by_label("What it is for").fill("Reports")
    press(instructor.tool, "Make the token")
    bearer = {"Authorization": f"Bearer {instructor.tool.locator('.secret').inner_text()}"}
    waiting = instructor.page.request.get(f"{embedded.url}/api/v1/attempts/?queue=waiting&limit=500", headers=bearer)
    states = {row["student"]["name"]: row["case"] for row in waiting.json()["results"]}
    assert (states[student.name], states["<b>Clear</b>"]) == ("contested", "opened")
