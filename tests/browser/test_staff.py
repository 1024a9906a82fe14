"""Staff's jobs before and during an exam, on the demo with its samples."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from proctoring.recognition.vision.images import encode_jpeg
from sameface.demo.portraits import portraits
from tests.kit.administrator import log_in_administrator
from tests.kit.browser import PHONE, Instructor, Officer, Student, press, shot
from tests.kit.servers import embedded_server

pytestmark = pytest.mark.xdist_group("desk")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with embedded_server(tmp_path_factory.mktemp("desk"), samples=True) as server:
        yield server


def follow(where, name):
    where.get_by_role("link", name=name, exact=True).click()


def row(where, text):
    return where.get_by_role("row").filter(has_text=text)


def a_file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_an_instructor_sets_up_accommodates_and_admits_from_the_live_board(new_page, demo):
    instructor = Instructor(new_page(), demo)
    quiz, tool = instructor.proctor_a_new_quiz(), instructor.tool
    student = Student(new_page(PHONE), demo)
    instructor.open_results(quiz)
    follow(tool, "Settings")
    tool.get_by_label("Only at the start").check()
    press(tool, "Save")
    expect(tool.get_by_text("The settings are saved")).to_be_visible()
    expect(tool.get_by_label("Only at the start")).to_be_checked()

    follow(tool, "Accommodations")
    table = f"Student ID;Accommodation\n{student.number};No biometrics\n0099;breaks"
    tool.get_by_label("CSV or XLSX file").set_input_files(a_file("list.csv", table.encode()))
    press(tool, "Upload")
    row(tool, "0099").get_by_role("button").click()
    expect(tool.get_by_text("Removed.")).to_be_visible()
    tool.get_by_label("Student", exact=True).fill(str(student.number))
    tool.get_by_label("No head turns").check()
    press(tool, "Add")
    expect(row(tool, str(student.number))).to_have_count(2)

    follow(tool, "Live board")
    expect(tool.get_by_text("Live", exact=True)).to_be_visible()
    student.open_quiz(quiz)
    expect(student.tool.get_by_role("heading", name="Staff will confirm who you are")).to_be_visible()
    # Sooner than the board would redraw itself unasked
    expect(row(tool, student.name)).to_contain_text("No face check, by arrangement", timeout=20_000)
    expect(tool.locator("#announcement")).to_have_text("0 students are stuck.")
    press(tool, f"Admit {student.name}")
    expect(student.quiz.get_by_text("Question 1 of 3")).to_be_visible()
    student.submit()
    expect(row(tool, student.name)).to_contain_text("Finished")
    expect(instructor.row_of(student, quiz)).to_contain_text("Confirmed by staff")

    follow(tool, "Courses")
    follow(tool, "Running now")
    follow(tool, "Every exam's board")
    follow(tool, "Staged exam in progress")
    expect(row(tool, "Stuck")).to_have_count(2)
    shot(instructor.page, "board")
    press(tool, "Admit all stuck below")
    expect(tool.get_by_text("You have vouched for 2 students")).to_be_visible()
    instructor.page.set_viewport_size(PHONE)
    press(tool, "Tick all to confirm")
    shot(instructor.page, "board")
    press(tool, "Admit or confirm those ticked")
    expect(row(tool, "Staged student G")).to_contain_text("Confirmed by staff")


def test_an_officer_rules_on_enrolments_and_an_administrator_imports_photos(new_page, demo):
    officer = Officer(new_page(), demo)
    tool = officer.tool
    follow(tool, "Students")
    follow(tool, "Staged student C")
    for name in ("The official photo", "The picture from enrolment"):
        assert tool.get_by_role("img", name=name).evaluate("image => image.decode().then(() => image.naturalWidth)")
    shot(officer.page, "side-by-side")
    press(tool, "No, reject")
    expect(tool.get_by_text("is rejected")).to_be_visible()

    admin = new_page()
    log_in_administrator(admin, demo)
    follow(admin, "Platforms")
    follow(admin, "Practice LMS")
    follow(admin, "Settings")
    shot(admin, "platform-settings")
    admin.get_by_label("Launch claim").fill("custom.student_id")
    press(admin, "Save the claim")
    expect(admin.get_by_text("Saved.", exact=True)).to_be_visible()
    follow(admin, "Import official photos")
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writing:
        writing.writestr("faces/IMG_1.JPG", encode_jpeg(portraits()[1](), 640, 90))
    number = "0066001"  # staged student B
    admin.get_by_label("Photos", exact=True).set_input_files(a_file("faces.zip", archive.getvalue()))
    admin.get_by_label("Roster").set_input_files(a_file("list.csv", f"id,photo\n{number},img_1.jpg\n8,=1+1".encode()))
    press(admin, "Import")
    expect(row(admin, number)).to_contain_text("confirms the enrolment")
    expect(row(admin, "=1+1")).to_contain_text("No file has this name")
    shot(admin, "import")

    follow(tool.get_by_role("navigation", name="Main"), "Students")
    follow(tool, "Staged student B")
    expect(tool.get_by_text("it matched the official photo")).to_be_visible()
    press(tool, "Let them enrol again")
    expect(tool.get_by_text("may now enrol again")).to_be_visible()

    follow(tool.get_by_role("navigation", name="Main"), "Students")
    follow(tool, "Link two accounts")
    tool.get_by_role("searchbox").fill("student A, student F")
    press(tool, "Search")
    row(tool, "student A").get_by_label("Main").check()
    row(tool, "student F").get_by_label("Second").check()
    press(tool, "Link them")
    press(tool, "Unlink Staged student F")
    expect(tool.get_by_text("no longer linked")).to_be_visible()


def test_a_student_asks_to_enrol_again_and_an_officer_confirms_the_enrolment(new_page, demo):
    student = Student(new_page(PHONE), demo)
    student.page.goto(f"{demo.lms_url}/practice/sameface/")
    follow(student.tool, "My enrolment")
    expect(student.tool.get_by_text("You are not enrolled")).to_be_visible()
    demo.ask(f"""
        from proctoring.vault import files
        sample = Enrolment.objects.earliest("pk")
        Person.objects.get(subject="student-{student.number}").enrolments.create(
            engine=sample.engine, gallery=sample.gallery, portrait=files.save(files.read(sample.portrait))
        )
    """)
    follow(student.tool, "My enrolment")
    press(student.tool, "Ask to enrol again")
    expect(student.tool.get_by_text("You have asked to enrol again")).to_be_visible()
    tool = Officer(new_page(PHONE), demo).tool
    follow(tool, "Students")
    follow(tool, student.name)
    press(tool, "Yes, confirm")
    expect(tool.get_by_text("is confirmed.")).to_be_visible()
