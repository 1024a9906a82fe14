import io
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from lti.access_codes import links
from lti.access_codes.switching import Trouble
from lti.canvas.failures import Failure
from lti.canvas.models import Connection, Quiz
from lti.canvas.quiz_apis import UNGRADED_SCOPE
from proctoring.attempts.models import Attempt, Basis, Cause
from tests.lti.canvas.fake.http import Reply
from tests.lti.canvas.school import Teacher, compared, row_of


def test_switching_on_sets_a_code_and_a_link_and_off_restores_both(teacher, kind):
    for earlier in (None, "mine"):
        quiz = teacher.proctor(kind, code=earlier)
        assert len(quiz.code) <= 15
        assert quiz.code != earlier
        assert "external_tools/retrieve" in quiz.instructions
        assert quiz.code not in quiz.instructions
        assert quiz.code in teacher.page()

        quiz.instructions += "<p>Added since.</p>"
        teacher.switch(quiz, "off")
        assert (quiz.code, quiz.instructions) == (earlier, "<p>Answer every question.</p><p>Added since.</p>")
        assert not row_of(quiz).exam.enabled
        assert not quiz.notified


def test_the_page_lists_both_kinds_past_one_page_and_says_what_canvas_cannot_do(teacher):
    for number in range(120):
        teacher.course.add_quiz("classic", f"Classic {number}")
    teacher.course.add_quiz("new", "<b>Final</b>")
    page = teacher.client.get(teacher.url).text
    assert page.count("Switch on") == 121
    assert "&lt;b&gt;Final" in page
    assert "cannot be held shut, or tied to one device" in page


def test_a_change_that_canvas_ignores_is_found_by_reading_it_back(teacher, kind):
    quiz = teacher.course.add_quiz(kind, ignores_changes=True)
    assert teacher.switch(quiz) == Failure.NOT_KEPT.label
    assert not row_of(quiz).exam.enabled


def test_the_earlier_code_outlives_a_change_whose_answer_was_lost(teacher):
    quiz = teacher.course.add_quiz("classic", code="mine")
    interfere = teacher.canvas.interfere
    teacher.canvas.interfere = lambda request: Reply("", 502) if quiz.code != "mine" else None
    assert teacher.switch(quiz) == Failure.UNREACHABLE.label
    teacher.canvas.interfere = interfere
    assert str(Trouble.COPIED.label) in teacher.page()
    teacher.switch(quiz)
    teacher.switch(quiz, "off")
    assert quiz.code == "mine"


@pytest.mark.parametrize(
    ("change", "trouble"),
    [
        ({"code": "by hand"}, Trouble.CHANGED),
        ({"code": None}, Trouble.LIFTED),
        ({"instructions": ""}, Trouble.UNLINKED),
    ],
)
def test_a_change_by_hand_is_shown_and_repaired_in_one_click(teacher, kind, change, trouble):
    quiz = teacher.proctor(kind, code="mine")
    vars(quiz).update(change)
    assert str(trouble.label) in teacher.page()
    assert row_of(quiz).current_code == (quiz.code or "")
    teacher.switch(quiz)
    assert "Repair<" not in teacher.page()
    teacher.switch(quiz, "off")
    assert quiz.code == "mine"


def test_a_code_set_by_hand_is_not_undone_by_switching_off(teacher):
    quiz = teacher.proctor("classic", code="mine")
    quiz.code = "newer"
    teacher.switch(quiz, "off")
    assert quiz.code == "newer"


def test_a_copied_course_is_noticed_and_gets_a_code_of_its_own(school, teacher, kind):
    original, _ = teacher.proctor(kind, code="mine"), teacher.proctor(kind, title="Resit")
    exam = row_of(original).exam
    exam.allows_breaks = True
    exam.save()
    successor = Teacher(school, school.canvas.copy_course(teacher.course))
    copy, unwanted = successor.course.quizzes.values()
    assert "perhaps because it was copied" in school.follow_link(copy, school.canvas.enrol(copy.course)).text
    assert not Attempt.objects.exists()

    successor.authorise()
    assert successor.page().count(str(Trouble.COPIED.label)) == 2
    successor.switch(copy)
    successor.switch(unwanted, "off")
    assert str(Trouble.COPIED.label) not in successor.page()
    assert copy.code != original.code
    assert copy.instructions.count("<a ") == 1
    assert row_of(copy).exam.allows_breaks
    assert (unwanted.code, unwanted.instructions) == (None, "<p>Answer every question.</p>")
    successor.switch(copy, "off")
    assert copy.code == "mine"


def test_a_code_is_never_changed_while_students_sit(school, teacher, kind):
    quiz, student = teacher.proctor(kind), school.canvas.enrol(teacher.course)
    school.follow_link(quiz, student)
    Attempt.objects.get().sittings.create(basis=Basis.CHECKED, watched=True, device="laptop")
    code, quiz.instructions = quiz.code, ""
    assert teacher.switch(quiz, "off") == Failure.SITTING.label
    teacher.switch(quiz)
    assert quiz.code == code
    assert links.linked_key(quiz.instructions)
    quiz.code = "by hand"
    assert teacher.switch(quiz) == Failure.SITTING.label
    assert quiz.code == "by hand"


@pytest.mark.parametrize("published", [True, False])
def test_a_practice_quiz_is_refused_until_the_key_has_its_scope(teacher, published):
    quiz = teacher.course.add_quiz("classic", graded=False, published=published)
    teacher.authorise_without(UNGRADED_SCOPE)
    assert (teacher.switch(quiz), quiz.code) == (Failure.UNGRADED.label, None)
    assert "Authorise again</button>" in teacher.page()
    teacher.authorise_without()
    assert teacher.switch(quiz) == "Midterm is proctored."


def test_a_proctored_practice_quiz_whose_key_lacks_its_scope_says_so_and_can_be_switched_off(teacher):
    quiz = teacher.proctor("classic", graded=False, code="mine")
    teacher.authorise_without(UNGRADED_SCOPE)
    compared(quiz)
    assert str(Failure.UNGRADED.label) in teacher.page()
    assert "unless the API key has an extra scope" in teacher.page()
    teacher.switch(quiz, "off")
    assert (quiz.code, row_of(quiz).exam.enabled) == ("mine", False)


@pytest.mark.parametrize("locked", [set(), {"content", "settings"}])
def test_a_blueprint_s_copy_is_proctored_with_the_blueprint_s_code_and_never_edited(school, teacher, locked):
    quiz = teacher.course.add_quiz("classic", from_blueprint=True, locked=locked)
    assert teacher.switch(quiz) == Failure.BLUEPRINT.label
    quiz.code = "synced"
    assert teacher.switch(quiz) == "Midterm is proctored."
    quiz.code = "corrected"
    assert "Repair<" not in teacher.page()
    assert row_of(quiz).current_code == "corrected"
    assert "Start Midterm" in school.launch(quiz.course, school.canvas.enrol(quiz.course)).text
    teacher.switch(quiz, "off")
    assert (row_of(quiz).exam.enabled, quiz.code, quiz.changed_downstream) == (False, "corrected", set())


def test_a_blueprint_s_copy_that_already_has_sameface_s_own_code_is_still_restored(teacher):
    quiz = teacher.proctor("classic")
    quiz.from_blueprint = True
    teacher.switch(quiz, "off")
    assert (quiz.code, links.linked_key(quiz.instructions)) == (None, "")


def test_a_deleted_quiz_is_shown_and_can_be_switched_off(teacher, kind):
    quiz = teacher.proctor(kind)
    teacher.course.quizzes.clear()
    assert str(Failure.DELETED.label) in teacher.page()
    teacher.switch(quiz, "off")
    assert "Midterm" not in teacher.page()


def test_the_code_is_still_shown_while_canvas_does_not_answer(teacher):
    quiz = teacher.proctor("classic")
    teacher.canvas.faults.append(("/quizzes", Reply("", 503)))
    page = teacher.page()
    assert str(Failure.UNREACHABLE.label) in page
    assert quiz.code in page
    assert "untick “Require an access code”" in page


def test_a_teaching_assistant_sees_no_code_and_changes_nothing(school, teacher):
    quiz = teacher.proctor("classic")
    code, assistant = quiz.code, Teacher(school, teacher.course, "Ta")
    assert "Midterm" in assistant.page()
    assert code not in assistant.page()
    assert assistant.client.post(f"{assistant.url}classic/{quiz.id}/", {"to": "off"}).status_code == 404
    assert assistant.client.post(f"{assistant.url}authorise/").status_code == 404
    assert quiz.code == code


def test_no_token_secret_or_code_is_stored_in_the_clear(teacher):
    quiz = teacher.proctor("classic", code="an earlier code")
    with connection.cursor() as cursor:
        tables = []
        for name in ("site", "token", "quiz"):
            cursor.execute(f"SELECT * FROM canvas_{name}")
            tables.append(
                [bytes(cell) for row in cursor.fetchall() for cell in row if isinstance(cell, bytes | memoryview)]
            )
    assert [len(table) for table in tables] == [1, 2, 3]
    for secret in (quiz.code, "an earlier code", "access-", "refresh-", teacher.canvas.api_secret):
        assert secret not in str(tables)


MARKUP = st.lists(st.sampled_from(["<p>", "</p>", '<a href="/x">', "</a>", "text", " ", "\n", "sameface_quiz"]))


@given(MARKUP.map("".join))
def test_adding_and_removing_the_link_leaves_any_instructions_as_they_were(instructions):
    url = "https://canvas.example.edu/retrieve?display=borderless&url=x%3Fsameface_quiz%3Dnew-7"
    linked = links.with_link(links.with_link(instructions, url), url)
    assert (links.linked_key(linked), links.without_link(linked)) == ("new-7", instructions)


def test_the_link_is_found_after_canvas_s_editor_has_rewritten_it():
    link = "<a class='inline_disabled' rel='noopener' href='/r?url=x%3fsameface_quiz%3dclassic-3'><span>Go</span></a>"
    assert links.without_link(f'<p style="color: red">\n{link}</p><p>Mine {link}</p>') == "<p>Mine </p>"


def test_a_coming_quiz_brings_its_times_its_class_and_the_sections_names(teacher, kind):
    opens = timezone.now().replace(microsecond=0) - timedelta(days=9)
    student = teacher.canvas.enrol(teacher.course)
    teacher.course.sections[student] = [2, 3]
    quiz = teacher.proctor(kind, unlock_at=opens, lock_at=opens + timedelta(hours=2), time_limit=timedelta(minutes=45))
    course = row_of(quiz).exam.course
    listed = course.memberships.filter(role="student").values_list("person__email", flat=True)
    compared(quiz)
    assert not listed.all()

    quiz.unlock_at, quiz.lock_at = quiz.unlock_at + timedelta(days=20), quiz.lock_at + timedelta(days=20)
    compared(quiz)
    exam = row_of(quiz).exam
    assert (exam.opens_at, exam.closes_at, exam.time_limit) == (quiz.unlock_at, quiz.lock_at, quiz.time_limit)
    assert list(listed.all()) == [f"{student.id}@example.org"]
    assert dict(course.group_names.values_list("group", "name")) == {"2": "Lab 2, Monday", "3": "Lab 3, Monday"}


def test_a_whole_course_is_switched_on_and_off_and_one_refusal_stops_no_other(teacher):
    teacher.school.platform.exam_defaults = {"start_only": True}
    teacher.school.platform.save()
    add = teacher.course.add_quiz
    quizzes = [add("classic", "A", ignores_changes=True), add("classic", "B", code="mine"), add("new", "C")]
    practice = add("classic", "Practice", graded=False)
    for to, codes in [("on", [None, "SF", "SF"]), ("off", [None, "mi", None])]:
        url = f"{teacher.url}many/?to={to}"
        ticked = re.findall(r'name="quiz" value="([^"]+)" checked', teacher.client.get(url).text)
        page = teacher.client.post(url, {"quiz": [*ticked, "classic-1"]}, follow=True).text
        assert (f"2 quizzes were switched {to}." in page, "A was not changed" in page) == (True, to == "on")
        assert [quiz.code and quiz.code[:2] for quiz in quizzes] == codes
    assert (practice.code, row_of(quizzes[1]).exam.start_only) == (None, True)


def outage(minutes):
    call_command("canvas_outage", minutes, stdout=io.StringIO())


@pytest.mark.parametrize("early", [False, True])
def test_the_outage_switch_removes_the_codes_and_they_come_back(teacher, kind, early):
    quiz, by_hand = teacher.proctor(kind), teacher.proctor(kind)
    closed = teacher.proctor(kind, lock_at=timezone.now() - timedelta(days=2))
    code, by_hand.code = quiz.code, None
    outage(30)
    for each in (quiz, by_hand):
        each.add_attempt(teacher.canvas.enrol(teacher.course), timezone.now(), timezone.now())
    Connection.objects.update(listed_at=None)
    assert [compared(each)[0].cause for each in (quiz, by_hand)] == [Cause.SITE_OPENED, Cause.OPENED_TO_ALL]
    assert (quiz.code, bool(closed.code)) == (None, True)
    assert row_of(quiz).due_at <= row_of(quiz).restore_at
    assert "The outage switch has removed the access code" in teacher.page()

    if early:
        outage(0)
    else:
        Quiz.objects.exclude(restore_at=None).update(restore_at=timezone.now())
        compared(quiz), compared(by_hand)
    assert (quiz.code, by_hand.code) == (code, None)
    quiz.code = None
    compared(quiz)
    assert (quiz.code, row_of(quiz).lifted_by_switch) == (None, False)


def test_the_outage_switch_names_what_it_could_not_open(teacher):
    teacher.proctor("classic", from_blueprint=True, code="blueprint's")
    with pytest.raises(CommandError, match="not changed: 1"):
        outage(30)
    with pytest.raises(CommandError, match="from 0 to 1440"):
        outage(5000)
