"""Groups, switches, resets and deletions, and how teachers and students reach their records."""

import re

from playwright.sync_api import expect

from tests.kit.browser import PHONE, VISITOR, press, shot
from tests.moodle.live.people import ANSWERS, PLUGIN, SECRET, Teacher

SEPARATE, VISIBLE = 1, 2


def settings_log(sameface):
    """Who changed the newest exam, and what."""
    return sameface.ask("""
        from proctoring.audit.models import Entry
        entries = Entry.objects.filter(target=f"exam {Exam.objects.latest('pk').pk}", action="changed_settings")
        answer = [[str(it.actor), *it.changes[0].values()] for it in entries.order_by("pk")]
    """)


def test_a_non_editing_teacher_follows_the_group_mode_and_loses_access_on_leaving(
    admin, own_course, user, new_student, new_page, teacher, sameface
):
    ours, theirs, tutor = new_student(), new_student("Classmate"), user("Assistant")
    for person, role in [(ours.user, "student"), (theirs.user, "student"), (tutor, "teacher")]:
        admin.enrol(own_course, person, role)
    admin.enrol(own_course, user("Teacher"), "editingteacher")
    grouping = admin.add_grouping(own_course, "Tutorials", admin.add_group(own_course, "A", ours.user, tutor))
    admin.add_group(own_course, "Outside the grouping", theirs.user, tutor)
    quiz = admin.add_quiz(own_course, "In groups", pages=1, groupmode=SEPARATE, groupingid=grouping)
    teacher.set_gate(quiz, "Open to everyone")
    ours.sit_without_sameface(quiz)
    theirs.sit_without_sameface(quiz)
    other = sameface.ask(f"answer = str(Exam.objects.latest('pk').attempts.get(person__subject={theirs.user.id}).pk)")

    assistant = Teacher(new_page(), admin.url, tutor)
    assistant.open_results(quiz)
    page, results = assistant.page, assistant.page.url

    def named():
        texts = [page.request.get(results + path).text() for path in ("", "export/results.csv")]
        return [[student.user.name in text for student in (ours, theirs)] for text in texts]

    assert named() == [[True, False]] * 2
    expect(page.get_by_text("only the students of your own groups")).to_be_visible()
    shot(page, "moodle-groups")
    assert page.request.get(f"{sameface.url}/review/{other}/").status == 404
    assert "In Sameface: 1 incomplete." in assistant.get("/mod/quiz/view.php", id=quiz).text()
    assert "In Sameface: 2 incomplete." in teacher.get("/mod/quiz/view.php", id=quiz).text()
    expect(teacher.results_of(theirs.user, quiz)).to_be_visible()

    assert admin.change_quiz(quiz, groupmode=VISIBLE) == []
    admin.poll()
    assert named() == [[True, True]] * 2
    admin.save(f"/course/edit.php?id={own_course}", {"groupmode": SEPARATE, "groupmodeforce": 1}, "#id_saveanddisplay")
    admin.poll()
    assert named() == [[True, False]] * 2

    admin.unenrol(own_course, tutor)
    admin.poll()
    assert page.request.get(results).status == 404


def test_an_attempt_sat_while_the_box_was_unticked_is_listed_and_the_log_says_who(
    new_quiz, teacher, student, user, sameface, record
):
    quiz = new_quiz(pages=1)
    teacher.save(f"/course/modedit.php?update={quiz}", {"samefaceenabled": False})
    student.sit_without_sameface(quiz)
    teacher.save(f"/course/modedit.php?update={quiz}", {"samefaceenabled": True})
    expect(teacher.results_of(student.user, quiz)).to_contain_text("Sat with proctoring off")
    assert [(seen["result"], seen["ended"]) for seen in record()] == [("incomplete", True)]
    name = user("Teacher").name
    assert settings_log(sameface)[1:] == [[name, "Proctoring", "on", "off"], [name, "Proctoring", "off", "on"]]


def test_a_reset_ends_open_to_everyone_and_sets_last_years_attempts_apart(
    admin, own_course, user, teacher, student, sameface
):
    admin.enrol(own_course, user("Teacher"), "editingteacher")
    admin.enrol(own_course, student.user, "student")
    quiz = admin.add_quiz(own_course, "Yearly", pages=1)
    teacher.set_gate(quiz, "Open to everyone")
    expect(teacher.page.get_by_text("opened this quiz to everyone until")).to_be_visible()
    student.sit_without_sameface(quiz)
    teacher.open_results(quiz)
    expect(teacher.page.get_by_text("Open to everyone until")).to_be_visible()
    teacher.page.set_viewport_size(PHONE)
    shot(teacher.page, "moodle-open")
    last_year = teacher.page.url

    keep = {"reset_quiz_attempts": True, "unenrol_users[]": "", "reset_roles_local": False}
    admin.submit(f"/course/reset.php?id={own_course}", keep)
    assert admin.attempts(quiz) == []
    assert student.is_shut_out(quiz)
    teacher.open_results(quiz)
    expect(teacher.page.get_by_text("Proctoring is on")).to_be_visible()
    expect(teacher.page.get_by_text("Nobody has attempted this exam yet")).to_be_visible()
    teacher.page.goto(last_year)
    expect(teacher.page.get_by_text("Ended by a course reset")).to_be_visible()
    expect(teacher.page.get_by_role("row").filter(has_text=student.user.name)).to_be_visible()
    shot(teacher.page, "moodle-reset")


def test_a_deleted_quiz_stops_the_camera_and_leaves_the_live_boards(
    new_quiz, admin, course, teacher, student, sameface, record
):
    quiz = new_quiz(pages=1)
    student.get_in(quiz)
    teacher.open_results(quiz)
    title = teacher.page.get_by_role("heading", level=1).inner_text()
    # With a recycle bin, Moodle leaves the deletion to cron.
    with admin.configured("tool_recyclebin", s_tool_recyclebin_coursebinenable=lambda _: False):
        admin.call("core_courseformat_update_course", action="cm_delete", courseid=course, ids=[quiz])
    teacher.page.reload()
    expect(teacher.page.get_by_text("Deleted in the LMS")).to_be_visible()
    assert title not in teacher.page.request.get(f"{sameface.url}/boards/").text()
    assert [(seen["ended"], seen["closures"]) for seen in record()] == [(True, ["ended"])]
    student.sees_the_camera_off("no longer lets you into this quiz")


def test_switching_on_and_off_in_mid_attempt_accuses_nobody_and_the_camera_follows(new_quiz, student, admin, record):
    quiz = new_quiz(samefaceenabled=False)
    press(student.visit(f"/mod/quiz/view.php?id={quiz}"), "Attempt quiz")
    student.page.locator(".que input[type=text]").fill("first")
    assert admin.change_quiz(quiz, samefaceenabled=True) == []
    student.page.locator("[name=next]").click()
    student.pass_check()
    expect(student.quiz.locator(".que input[type=text]")).to_have_value("first")
    student.answer(1, 2)

    assert admin.change_quiz(quiz, samefaceenabled=False) == []
    student.sees_the_camera_off("switched the identity check off")
    shot(student.page, "moodle-off")
    student.answer(3)
    student.hand_in()
    student.page.wait_for_url("**/review.php*")
    assert [(seen["result"], seen["cause"]) for seen in record()] == [("incomplete", "proctoring_off")]
    assert admin.answers(*admin.attempts(quiz)) == ANSWERS


def test_suspending_a_student_turns_their_camera_off(new_quiz, new_student, admin, course):
    quiz, student = new_quiz(pages=1), new_student("Suspended", {"person": VISITOR}, viewport=PHONE)
    student.get_in(quiz)
    admin.suspend(course, student.user)
    student.sees_the_camera_off("no longer lets you into this quiz")
    expect(student.page.locator("[name=sameface-quiz]")).to_be_hidden()
    shot(student.page, "moodle-barred")


def test_moodle_says_when_only_the_start_is_checked(new_quiz, student, admin, sameface):
    quiz = new_quiz(pages=1)
    assert "from start to finish" in student.get("/mod/quiz/view.php", id=quiz).text()
    sameface.ask("Exam.objects.filter(pk=Exam.objects.latest('pk').pk).update(start_only=True)")
    admin.poll()
    page = student.get("/mod/quiz/view.php", id=quiz).text()
    assert ("at the start only" in page, "from start to finish" in page) == (True, False)


def test_a_student_reaches_practice_and_their_record_and_is_notified_of_a_question(
    new_quiz, new_student, teacher, admin, sameface
):
    quiz, student = new_quiz(pages=1), new_student(viewport=PHONE)
    view = f"/mod/quiz/view.php?id={quiz}"
    shot(student.visit(view), "moodle-view")
    student.page.get_by_role("link", name="Practise the identity check").click()
    student.page.wait_for_url(f"{sameface.url}/practise/")
    teacher.set_gate(quiz, "Open to everyone")
    student.sit_without_sameface(quiz)
    title = sameface.ask("""
        from proctoring.people.visitors import Visitor
        from proctoring.review.cases import version_of
        from proctoring.workflows.decisions import decide
        attempt = Exam.objects.latest("pk").attempts.get()
        officer = attempt.person.platform.persons.create(subject="officer", name="Officer")
        officer.grants.create(kind="officer")
        decide(Visitor(officer), attempt.pk, "asked", "Where were you?", version_of(attempt))
        answer = attempt.exam.title
    """)
    student.visit(view).get_by_role("link", name="My attempts").click()
    expect(student.page.get_by_role("link", name=title)).to_be_visible()

    assert admin.change_quiz(quiz, visible=0) == []
    admin.poll()
    admin.poll()
    notes = student.call("message_popup_get_popup_notifications", useridto=student.user.id)["notifications"]
    (note,) = (it for it in notes if it["subject"] == f"A question about your attempt at {title}")
    assert "Where were you?" not in str(note)
    assert f"{PLUGIN}/mine.php" in student.get("/user/profile.php").text()
    student.page.goto(note["contexturl"])
    student.page.get_by_role("link", name=title).click()
    expect(student.page.get_by_text("Where were you?")).to_be_visible()


def test_a_moodle_attempt_and_its_record_link_to_each_other(new_quiz, teacher, student):
    quiz = new_quiz(pages=1)
    teacher.set_gate(quiz, "Open to everyone")
    attempt = student.sit_without_sameface(quiz)
    assert "Sameface record" not in student.get("/mod/quiz/review.php", attempt=attempt).text()
    shot(teacher.visit(f"/mod/quiz/view.php?id={quiz}"), "moodle-counts")
    shot(teacher.visit(f"/mod/quiz/review.php?attempt={attempt}"), "moodle-review")
    teacher.page.get_by_role("link", name="Sameface record").click()
    expect(teacher.page.get_by_role("heading", level=1)).to_have_text(student.user.name)
    shot(teacher.page, "moodle-record")
    with teacher.page.expect_popup() as opened:
        teacher.page.get_by_role("link", name="See the answers in the LMS").click()
    expect(opened.value).to_have_url(re.compile(rf"review\.php\?attempt={attempt}$"))
    expect(opened.value.get_by_text(SECRET)).to_be_visible()
