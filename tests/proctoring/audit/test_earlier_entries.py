# ruff: noqa: E501
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils.html import strip_tags

from proctoring.audit.models import Entry
from proctoring.enrolment.models import Notice
from tests.kit.administrator import administrator_client
from tests.kit.rows import a_course, an_exam

reword_all = import_module("proctoring.audit.migrations.0003_earlier_entries_in_words").reword_all


@pytest.mark.parametrize(
    ("action", "target", "detail", "reads"),
    [
        ("changed_settings", "notice 70", "clear_days=14, audit_days=200", "Changed settings Platform: Test LMS Pictures of a clear attempt, in days: set to 14 The audit log, in days: set to 200 Version of the notice: set to 2"),
        ("changed_settings", "exam 80", "start_only=True allows_breaks=False", "Exam: Final Identity is checked only at the start: set to on Students may leave the desk: set to off"),
        ("changed_settings", "exam 80", "Canvas access code, proctored=True", "Canvas access code Proctored: set to on"),
        ("changed_settings", "exam 80", "gave breaks no_flash for exam 80", "Gave an accommodation Exam: Final · May leave the desk; No screen flash"),
        ("changed_settings", "", "gave 3 accommodations for platform, to students not yet known", "Platform: Test LMS · 3 in all"),
        ("changed_settings", "accommodation 4", "removed no_turns", "Removed an accommodation No head turns"),
        ("changed_settings", "registration 9", "removed", "Removed a registration Registration"),
        ("erased", "meeting 9870f7f7-3c6f-4f01-a510-cd807761a041", "", "Deleted a meeting Meeting"),
        ("erased", "request ad63", "asked for withdrawal", "Withdrew consent Receipt: ad63"),
        ("granted", "grant 5", "revoked officer for the platform", "Revoked access Platform: Test LMS · Integrity officer"),
        ("decided", "likelypair 5", "same_human", "Ruled on a likely pair One student who rightly has two accounts"),
        ("decided", "attempt 9870", "cleared", "Decided Attempt: 9870 · Cleared"),
        ("viewed_face", "attempt 9870", "check-12 in a case file", "Picture from a check in a case file"),
        ("viewed_face", "attempt 9870", "12", "Attempt: 9870 · Picture from the quiz"),
    ],
)  # fmt: skip
def test_an_entry_of_the_first_release_reads_in_words(db, action, target, detail, reads):
    course = a_course()
    an_exam(course, pk=80, title="Final")
    Notice.objects.create(pk=70, platform=course.platform, version=2)
    Entry.objects.create(platform=course.platform, action=action, target=target, detail=detail)
    reword_all(apps, None)
    table = administrator_client().get(reverse("review:whole-audit")).text.partition("<tbody>")[2]
    assert reads in " ".join(strip_tags(table.replace("<div", " <div")).split())
