"""A platform's defaults for exams, and how it appears to students."""

import io
from base64 import b64decode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from proctoring.attempts.models import Exam
from proctoring.audit.models import Entry
from proctoring.people.models import Branding, Course, Role
from proctoring.workflows.lms_events import note_exam, switch_exam
from tests.kit.administrator import administrator_client
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in

USUAL = {"start_only": "False", "waits_for_staff": "False"}


@pytest.fixture
def course(db):
    return a_course()


def save(course, change, **fields):
    url = reverse("administration:platform", args=[course.platform_id])
    return administrator_client().post(url, {"change": change, **fields})


def settings_of(exam):
    return {name for name, on in Exam.objects.values(*Exam.SETTINGS).get(pk=exam.pk).items() if on}


def test_a_default_reaches_new_exams_and_a_lock_every_exam_of_the_platform(course):
    old, elsewhere = an_exam(course, allows_company=True), an_exam()
    save(course, "exams", **USUAL | {"waits_for_staff": "True"}, allows_breaks="on", locked=["waits_for_staff"])
    course = Course.objects.get(pk=course.pk)
    assert settings_of(note_exam(course, "new")) == {"waits_for_staff", "allows_breaks"}
    assert settings_of(note_exam(course, old.lms_id)) == {"waits_for_staff", "allows_company"}
    assert settings_of(switch_exam(course, "copy", "", True, old.lms_id)) == {"waits_for_staff", "allows_company"}
    assert settings_of(elsewhere) == set()
    entry = Entry.objects.order_by("pk").first()
    assert entry.detail.endswith("by a lock: 1")
    assert entry.changes[-1] == {"label": "Locked", "old": "none", "new": "a student with no check waits for staff"}


def test_an_instructor_changes_all_but_what_is_locked_until_it_is_unlocked(course):
    exam = an_exam(course)
    url = reverse("teaching:settings", args=[exam.pk])
    teacher = signed_in(a_person(course, Role.INSTRUCTOR), course, Role.INSTRUCTOR)
    save(course, "exams", **USUAL | {"waits_for_staff": "True"}, locked=["waits_for_staff", "allows_breaks"])
    assert teacher.get(url).text.count("Locked by your institution.") == 2
    teacher.post(url, USUAL | {"allows_breaks": "on", "allows_company": "on"})
    assert settings_of(exam) == {"waits_for_staff", "allows_company"}
    save(course, "exams", **USUAL)
    assert settings_of(exam) == {"waits_for_staff", "allows_company"}
    teacher.post(url, USUAL)
    assert settings_of(exam) == set()


def test_a_lock_that_allows_more_reaches_a_running_attempt_and_no_ended_one(course):
    running, ended = an_attempt(an_exam(course), ended_at=None), an_attempt(an_exam(course))
    save(course, "exams", **USUAL, allows_breaks="on", locked=["allows_breaks"])
    for attempt in (running, ended):
        attempt.refresh_from_db()
    assert (running.allowances, ended.allowances) == (["breaks"], [])


def a_logo(colour="navy"):
    file, logo = io.BytesIO(), Image.new("RGBA", (2000, 500), (0, 0, 0, 0))
    logo.paste(colour, (1000, 100, 1900, 400))
    logo.save(file, "PNG")
    return SimpleUploadedFile("logo.png", file.getvalue())


def test_students_see_their_own_institution_and_its_words_stay_text(course):
    save(course, "look", institution="<b>North</b>", support="<i>Ask</i> help@example.org", new_logo=a_logo())
    page = signed_in(a_person(course), course, Role.STUDENT).get(reverse("student:practise")).text
    logo = Branding.of(course.platform_id).logo
    assert "&lt;b&gt;North" in page
    assert '&lt;i&gt;Ask&lt;/i&gt; <a target="_blank" href="mailto:help@example.org"' in page
    assert logo in page
    drawn = Image.open(io.BytesIO(b64decode(logo.split(",")[1])))
    assert (drawn.size, drawn.getpixel((9, 9))) == ((256, 64), (255, 255, 255))
    other = a_course()
    assert "North" not in signed_in(a_person(other), other, Role.STUDENT).get(reverse("student:practise")).text


def test_the_logo_stays_until_it_is_removed_and_a_drawing_with_a_script_is_refused(course):
    save(course, "look", new_logo=a_logo())
    save(course, "look", institution="North")
    page = save(course, "look", institution="South", new_logo=SimpleUploadedFile("logo.svg", b"<svg><script/></svg>"))
    assert "is not a JPEG, PNG" in page.text
    assert "would not show on white" in save(course, "look", new_logo=a_logo("white")).text
    stored = Branding.of(course.platform_id)
    assert (stored.institution, bool(stored.logo)) == ("North", True)
    save(course, "look", remove_logo="on")
    assert Branding.of(course.platform_id).logo == ""
