import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.models import Accommodation, Result
from proctoring.audit.models import Action, Entry
from proctoring.people.models import Grant, Person, Role
from proctoring.workflows.lms_events import attempt_to_sit
from proctoring.workflows.roster import note_person, note_role
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in

pytestmark = pytest.mark.django_db
BREAK = [("absent", 10, 40)]


class Office:
    def __init__(self):
        self.course = a_course(title="Algebra")
        self.exam, self.resit = an_exam(self.course, title="Final"), an_exam(self.course, title="Resit")
        self.elsewhere = an_exam(a_course(self.course.platform, title="Botany"), title="Final")
        self.student = a_person(self.course, student_number="007", email="z@example.org")
        instructor = signed_in(a_person(self.course, Role.INSTRUCTOR), self.course, Role.INSTRUCTOR)
        self.pages = {
            "exam": (instructor, reverse("teaching:exam-accommodations", args=[self.exam.pk])),
            "course": (instructor, reverse("teaching:course-accommodations", args=[self.course.pk])),
            "platform": (
                signed_in(a_person(self.course, None, Grant.Kind.OFFICER)),
                reverse("teaching:accommodations"),
            ),
            "settings": (instructor, reverse("teaching:settings", args=[self.exam.pk])),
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
def office():
    return Office()


@pytest.mark.parametrize(("page", "reach"), [("exam", 1), ("course", 2), ("platform", 3)])
def test_an_accommodation_reaches_its_scope_and_no_further(office, page, reach):
    for name in ("007", "Z@example.org", office.student.name):
        assert "Saved for 1 student." in office.give(page, name)
    assert office.allowed() == [["breaks"]] * reach + [[]] * (3 - reach)
    assert Accommodation.objects.count() == Entry.objects.filter(subject=office.student).count() == 1


def test_it_lifts_a_running_attempts_flag_and_removing_it_does_not_bring_that_back(office):
    running = an_attempt(office.exam, person=office.student, incidents=BREAK, ended_at=None)
    ended = an_attempt(office.resit, person=office.student, incidents=BREAK)
    assert running.result == Result.FLAGGED
    office.give("course")
    office.post("course", remove=Accommodation.objects.get().pk)
    for attempt in (running, ended):
        attempt.refresh_from_db()
    assert (running.incidents.get().standing, ended.result) == ("allowed", Result.FLAGGED)
    assert office.allowed() == [[], [], []]


def test_an_instructor_sees_an_officers_accommodation_and_cannot_remove_it(office):
    office.give("platform")
    page = office.post("exam", remove=Accommodation.objects.get().pk)
    assert "not yours to remove" in page
    assert "Set by an officer" in page


def test_one_for_a_student_not_yet_known_applies_from_their_first_launch(office):
    assert "not known here yet" in office.give("exam", "S100", "no_biometrics")
    office.upload("platform", "student number,accommodations\ns100,no flash")
    newcomer = note_person(office.course.platform, "new", student_number="S100")
    note_role(office.course, newcomer, Role.STUDENT)
    assert office.allowed(newcomer) == [["no_biometrics", "no_flash"], ["no_flash"], ["no_flash"]]
    assert not WaitingAccommodation.objects.exists()


def test_an_instructor_learns_nothing_of_another_courses_student(office):
    stranger = a_person(office.elsewhere.course, student_number="555", name="Somebody Else")
    assert stranger.name not in office.give("course", "555")
    assert "Nobody here is called" in office.give("course", stranger.name)


def test_a_file_may_narrow_the_scope_and_its_reasons_are_not_kept(office):
    lines = ["007,Breaks; No head turns,algebra,Final,asthma", "007,carer,Algebra,,asthma", "007,NO_FLASH,,,asthma"]
    office.upload("platform", "\n".join(["Student ID,Adjustments,Course,Exam,Reason", *lines]))
    assert office.allowed() == [["breaks", "company", "no_flash", "no_turns"], ["company", "no_flash"], ["no_flash"]]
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
def test_a_file_with_a_doubtful_line_saves_nothing_and_names_the_line(office, page, line, cause):
    text = office.upload(page, f"student number,accommodations,course,exam\n007,company,,\n{line}")
    assert "Line 3: " in text
    assert cause in text
    assert office.allowed() == [[], [], []]


def test_settings_loosen_for_those_sitting_and_change_wholly_for_those_yet_to_start(office):
    running = an_attempt(office.exam, incidents=BREAK, ended_at=None)
    outside = attempt_to_sit(office.exam, office.student, 1)
    office.post("settings", start_only="True", allows_breaks="on", waits_for_staff="False")
    for attempt in (running, outside):
        attempt.refresh_from_db()
    assert (running.start_only, running.incidents.get().standing, outside.start_only) == (False, "allowed", True)
    assert Entry.objects.get(action=Action.CHANGED_SETTINGS).changes == [
        {"label": "Identity checked only at the start", "old": "off", "new": "on"},
        {"label": "Students may leave the desk", "old": "off", "new": "on"},
    ]


FULL_WIDTH = "\uff10\uff10\uff11\uff12\uff13\uff14\uff17"


@pytest.mark.parametrize("typed", [FULL_WIDTH, "\u0660\u0660\u0661\u0662\u0663\u0664\u0667"])
def test_a_number_in_other_digits_applies_from_the_first_visit(office, typed):
    office.upload("platform", f"student number,accommodations\n{typed},breaks")
    assert office.allowed(note_person(office.course.platform, "new", student_number="0012347")) == [["breaks"]] * 3


@pytest.mark.parametrize("typed", ["2.012.347", "2'012'347", "20,12,347", "2\u202f012\u202f347"])
def test_a_number_with_grouped_digits_is_refused_by_name(office, typed):
    assert "Its digits are grouped" in office.upload("course", f"student number;accommodations\n{typed};breaks")
    assert not WaitingAccommodation.objects.exists()


def test_a_number_shorter_than_everybody_s_padded_ones_is_refused(office):
    for number in range(100, 119):
        a_person(office.course, student_number=str(number))
    assert "Known student numbers have 3 digits" in office.give("course", "12")


@pytest.mark.parametrize("number", ["0012347", "S12347", "12-347"])
def test_staff_are_told_of_a_waiting_row_that_nearly_matches_a_student_and_can_give_it_to_them(office, number):
    office.give("course", "12347")
    assert "do not apply yet" not in office.post("course")
    student = a_person(office.course, student_number=number, name="Nia")
    class_list = office.pages["course"][0].get(f"/courses/{office.course.pk}/class-list/").text
    assert "1 accommodation waits under a number" in class_list
    assert f"waits for 12347, and Nia has the number {number}" in office.post("course")
    row = WaitingAccommodation.objects.get().pk
    assert "no longer waiting" in office.post("course", accept=f"{row} {office.student.pk}")
    assert "Saved for Nia" in office.post("course", accept=f"{row} {student.pk}")
    assert (office.allowed(student), WaitingAccommodation.objects.count()) == ([["breaks"], ["breaks"], []], 0)


@pytest.mark.parametrize(("student", "encoding"), [("Šťastný", "cp1250"), (FULL_WIDTH, "gbk"), (FULL_WIDTH, "cp932")])
def test_a_cell_that_its_encoding_garbles_is_refused_with_that_cause(office, student, encoding):
    a_person(office.course, name="Šťastný", student_number="0012347")
    table = SimpleUploadedFile("list.csv", f"student,accommodations\n{student},breaks".encode(encoding))
    assert "encoding may be the cause" in office.post("course", by_file="", table=table)
    assert not WaitingAccommodation.objects.exists()


def test_a_stale_settings_form_overwrites_nothing():
    exam = an_exam()
    staff, url = (
        signed_in(a_person(exam.course), exam.course, Role.INSTRUCTOR),
        reverse("teaching:settings", args=[exam.pk]),
    )
    seen = {
        "start_only": False,
        "waits_for_staff": False,
        "stored_version": staff.get(url).context["form"].stored_version,
    }
    staff.post(url, seen | {"allows_breaks": "on"})
    assert "Nothing was saved" in staff.post(url, seen | {"allows_company": "on"}).text
    exam.refresh_from_db()
    assert (exam.allows_breaks, exam.allows_company) == (True, False)


def test_a_reader_of_spanish_may_upload_the_words_of_either_language(office):
    Person.objects.update(chosen_language="es")
    office.upload("exam", "student number,accommodations\n007,May leave the desk;Sin giros de cabeza\n")
    assert office.allowed()[0] == ["breaks", "no_turns"]
