import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.desk.models import WaitingAccommodation
from proctoring.attempts.models import Accommodation, Result
from proctoring.attempts.news import attempt_to_sit
from proctoring.audit.models import Action, Entry
from proctoring.people.models import Grant, Role
from proctoring.people.roster import note_person, note_role
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in

pytestmark = pytest.mark.django_db
BREAK = [("absent", 10, 40)]


class Desk:
    def __init__(self):
        self.course = a_course(title="Algebra")
        self.exam, self.resit = an_exam(self.course, title="Final"), an_exam(self.course, title="Resit")
        self.elsewhere = an_exam(a_course(self.course.platform, title="Botany"), title="Final")
        self.student = a_person(self.course, student_number="007", email="z@example.org")
        instructor = signed_in(a_person(self.course, Role.INSTRUCTOR), self.course, Role.INSTRUCTOR)
        self.pages = {
            "exam": (instructor, reverse("desk:exam-accommodations", args=[self.exam.pk])),
            "course": (instructor, reverse("desk:course-accommodations", args=[self.course.pk])),
            "platform": (signed_in(a_person(self.course, None, Grant.Kind.OFFICER)), reverse("desk:accommodations")),
            "settings": (instructor, reverse("desk:settings", args=[self.exam.pk])),
        }

    def post(self, page, **form):
        client, url = self.pages[page]
        return client.post(url, form, follow=True).text

    def give(self, page, student="007", allowances="breaks"):
        return self.post(page, by_hand="", student=student, allowances=allowances)

    def upload(self, page, text):
        return self.post(page, by_file="", table=SimpleUploadedFile("list.csv", text.encode()))

    def allowed(self, person=None):
        return [allowances_for(person or self.student, exam) for exam in (self.exam, self.resit, self.elsewhere)]


@pytest.fixture
def desk():
    return Desk()


@pytest.mark.parametrize(("page", "reach"), [("exam", 1), ("course", 2), ("platform", 3)])
def test_an_accommodation_reaches_its_scope_and_no_further(desk, page, reach):
    for name in ("007", "Z@example.org", desk.student.name):
        assert "Saved for 1 student." in desk.give(page, name)
    assert desk.allowed() == [["breaks"]] * reach + [[]] * (3 - reach)
    assert Accommodation.objects.count() == Entry.objects.filter(subject=desk.student).count() == 1


def test_it_lifts_a_running_attempts_flag_and_removing_it_does_not_bring_that_back(desk):
    running = an_attempt(desk.exam, person=desk.student, incidents=BREAK, ended_at=None)
    ended = an_attempt(desk.resit, person=desk.student, incidents=BREAK)
    assert running.result == Result.FLAGGED
    desk.give("course")
    desk.post("course", remove=Accommodation.objects.get().pk)
    for attempt in (running, ended):
        attempt.refresh_from_db()
    assert (running.incidents.get().standing, ended.result) == ("allowed", Result.FLAGGED)
    assert desk.allowed() == [[], [], []]


def test_an_instructor_sees_an_officers_accommodation_and_cannot_remove_it(desk):
    desk.give("platform")
    page = desk.post("exam", remove=Accommodation.objects.get().pk)
    assert "not yours to remove" in page
    assert "Set by an officer" in page


def test_one_for_a_student_not_yet_known_applies_from_their_first_launch(desk):
    assert "not known here yet" in desk.give("exam", "S100", "no_biometrics")
    desk.upload("platform", "student number,accommodations\ns100,no flash")
    newcomer = note_person(desk.course.platform, "new", student_number="S100")
    note_role(desk.course, newcomer, Role.STUDENT)
    assert desk.allowed(newcomer) == [["no_biometrics", "no_flash"], ["no_flash"], ["no_flash"]]
    assert not WaitingAccommodation.objects.exists()


def test_an_instructor_learns_nothing_of_another_courses_student(desk):
    stranger = a_person(desk.elsewhere.course, student_number="555", name="Somebody Else")
    assert stranger.name not in desk.give("course", "555")
    assert "Nobody here is called" in desk.give("course", stranger.name)


def test_a_file_may_narrow_the_scope_and_its_reasons_are_not_kept(desk):
    lines = ["007,Breaks; No head turns,algebra,Final,asthma", "007,carer,Algebra,,asthma", "007,NO_FLASH,,,asthma"]
    desk.upload("platform", "\n".join(["Student ID,Adjustments,Course,Exam,Reason", *lines]))
    assert desk.allowed() == [["breaks", "company", "no_flash", "no_turns"], ["company", "no_flash"], ["no_flash"]]
    assert "asthma" not in str([*Entry.objects.values(), *Accommodation.objects.values()])


@pytest.mark.parametrize(
    ("page", "line", "cause"),
    [
        ("course", "007,extra time,,", "is not one of the accommodations"),
        ("course", "007,,,", "names no accommodation"),
        ("course", "7,breaks,,", "leading zeros"),
        ("course", "007,breaks,Botany,", "that this page covers"),
        ("exam", "007,breaks,,Resit", "that this page covers"),
        ("platform", "007,breaks,,Final", "More than one course or exam"),
        ("course", "007,<b>,,", "“&lt;b&gt;” is not one"),
    ],
)
def test_a_file_with_a_doubtful_line_saves_nothing_and_names_the_line(desk, page, line, cause):
    text = desk.upload(page, f"student number,accommodations,course,exam\n007,company,,\n{line}")
    assert "Line 3: " in text
    assert cause in text
    assert desk.allowed() == [[], [], []]


def test_settings_loosen_for_those_sitting_and_change_wholly_for_those_yet_to_start(desk):
    running = an_attempt(desk.exam, incidents=BREAK, ended_at=None)
    outside = attempt_to_sit(desk.exam, desk.student, 1)
    desk.post("settings", start_only="True", allows_breaks="on")
    for attempt in (running, outside):
        attempt.refresh_from_db()
    assert (running.start_only, running.incidents.get().standing, outside.start_only) == (False, "allowed", True)
    assert Entry.objects.get(action=Action.CHANGED_SETTINGS).changes == [
        {"label": "Identity checked only at the start", "old": "off", "new": "on"},
        {"label": "Students may leave the desk", "old": "off", "new": "on"},
    ]


FULL_WIDTH = "\uff10\uff10\uff11\uff12\uff13\uff14\uff17"


@pytest.mark.parametrize("typed", [FULL_WIDTH, "\u0660\u0660\u0661\u0662\u0663\u0664\u0667"])
def test_a_number_in_other_digits_applies_from_the_first_visit(desk, typed):
    desk.upload("platform", f"student number,accommodations\n{typed},breaks")
    assert desk.allowed(note_person(desk.course.platform, "new", student_number="0012347")) == [["breaks"]] * 3


@pytest.mark.parametrize("typed", ["2.012.347", "2'012'347", "20,12,347", "2\u202f012\u202f347"])
def test_a_number_with_grouped_digits_is_refused_by_name(desk, typed):
    assert "Its digits are grouped" in desk.upload("course", f"student number;accommodations\n{typed};breaks")
    assert not WaitingAccommodation.objects.exists()


def test_a_number_shorter_than_everybody_s_padded_ones_is_refused(desk):
    for number in range(100, 119):
        a_person(desk.course, student_number=str(number))
    assert "Known student numbers have 3 digits" in desk.give("course", "12")


@pytest.mark.parametrize("number", ["0012347", "S12347", "12-347"])
def test_staff_are_told_of_a_waiting_row_that_nearly_matches_a_student_and_can_give_it_to_them(desk, number):
    desk.give("course", "12347")
    assert "do not apply yet" not in desk.post("course")
    student = a_person(desk.course, student_number=number, name="Nia")
    class_list = desk.pages["course"][0].get(f"/courses/{desk.course.pk}/class-list/").text
    assert "1 accommodation waits under a number" in class_list
    assert f"waits for 12347, and Nia has the number {number}" in desk.post("course")
    row = WaitingAccommodation.objects.get().pk
    assert "no longer waiting" in desk.post("course", accept=f"{row} {desk.student.pk}")
    assert "Saved for Nia" in desk.post("course", accept=f"{row} {student.pk}")
    assert (desk.allowed(student), WaitingAccommodation.objects.count()) == ([["breaks"], ["breaks"], []], 0)


@pytest.mark.parametrize(("student", "encoding"), [("Šťastný", "cp1250"), (FULL_WIDTH, "gbk"), (FULL_WIDTH, "cp932")])
def test_a_cell_that_its_encoding_garbles_is_refused_with_that_cause(desk, student, encoding):
    a_person(desk.course, name="Šťastný", student_number="0012347")
    table = SimpleUploadedFile("list.csv", f"student,accommodations\n{student},breaks".encode(encoding))
    assert "encoding may be the cause" in desk.post("course", by_file="", table=table)
    assert not WaitingAccommodation.objects.exists()
