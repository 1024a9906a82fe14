"""The administrator's and the teacher's side."""

import re

from playwright.sync_api import expect

from tests.kit.browser import PHONE, press, shot
from tests.moodle.live.people import PLUGIN, SECRET, Teacher
from tests.moodle.live.site import Administrator, parameter


def test_the_status_page_names_each_missing_step_in_turn(registered):
    assert registered.missing[:2] == ["The tool is active in Moodle", "Moodle's server can reach Sameface"]
    assert registered.missing[2] in {"Moodle's cron is running", "A quiz is proctored"}


def test_the_registration_url_works_once(registered, admin):
    again = admin.get("/mod/lti/startltiadvregistration.php", url=registered.url, type=0)
    assert "has been used already" in again.text()


def test_one_box_switches_proctoring_on_and_off(new_quiz, teacher, student, sameface, admin):
    quiz = new_quiz(pages=1, samefaceenabled=False)
    form = teacher.visit(f"/course/modedit.php?update={quiz}")
    form.get_by_role("button", name="Extra restrictions on attempts").click()
    form.get_by_role("checkbox", name="Check identity with Sameface").check()
    shot(form, "moodle-switch")
    press(form, "Save and display")
    expect(form.get_by_role("link", name="Sameface results")).to_be_visible()
    shot(form, "moodle-teacher")
    assert student.is_shut_out(quiz)

    assert admin.change_quiz(quiz, name="Renamed") == []
    assert student.is_shut_out(quiz)

    assert admin.change_quiz(quiz, samefaceenabled=False) == []
    assert SECRET in student.post("/mod/quiz/startattempt.php", cmid=quiz).text()
    assert sameface.ask("answer = Exam.objects.latest('pk').enabled") is False


def test_a_teacher_previews_with_no_check_and_leaves_no_attempt(new_quiz, teacher, record):
    press(teacher.visit(f"/mod/quiz/view.php?id={new_quiz(pages=1)}"), "Preview quiz")
    expect(teacher.page.get_by_text(SECRET)).to_be_visible()
    assert record() == []


def role_in_sameface(sameface, user):
    return sameface.ask(f"answer = Membership.objects.filter(person__subject='{user.id}').get().role")


def test_a_non_editing_teacher_sees_results_and_changes_nothing(
    new_quiz, new_page, admin, user, sameface, teacher, student
):
    quiz, assistant = new_quiz(pages=1), Teacher(new_page(), admin.url, user("Assistant"))
    assistant.open_results(quiz)
    teacher.open_results(quiz)
    assert [role_in_sameface(sameface, user(name)) for name in ("Assistant", "Teacher")] == ["assistant", "instructor"]

    assert "nopermissions" in assistant.post(f"{PLUGIN}/opentoall.php", cmid=quiz, open=1).text()
    assert "nopermissions" in student.get(f"{PLUGIN}/results.php", cmid=quiz).text()
    assert student.is_shut_out(quiz)


def test_a_duplicate_is_proctored_with_the_same_settings_and_its_gate_in_place(
    new_quiz, admin, course, teacher, student, sameface
):
    quiz = new_quiz(pages=1)
    sameface.ask("Exam.objects.filter(pk=Exam.objects.latest('pk').pk).update(start_only=True)")
    teacher.set_gate(quiz, "Open to everyone")
    changes = admin.call("core_courseformat_update_course", action="cm_duplicate", courseid=course, ids=[quiz])
    copy = max(int(found) for found in re.findall(r'"name":"cm","action":"\w+","fields":\{"id":"(\d+)"', changes))

    assert copy != quiz
    assert student.is_shut_out(copy)
    original, duplicate = sameface.ask(
        "answer = list(Exam.objects.order_by('pk').values('lms_id', 'enabled', 'start_only'))[-2:]"
    )
    assert duplicate == original | {"lms_id": duplicate["lms_id"]}
    assert duplicate["start_only"] is True


def test_a_quiz_copied_into_another_course_stays_proctored(admin, user, student, sameface):
    source, target = admin.add_course("Last year"), admin.add_course("This year")
    admin.add_quiz(source, "Copied exam", pages=1)
    sameface.ask("Exam.objects.filter(title='Copied exam').update(start_only=True)")
    admin.submit(f"/backup/import.php?id={target}&importid={source}&target=1", {}, "#id_oneclickbackup")
    admin.enrol(target, user("Student"), "student")

    copy = re.search(r"quiz/view\.php\?id=(\d+)", admin.get("/course/view.php", id=target).text())[1]
    assert student.is_shut_out(copy)
    exams = sameface.ask(
        "answer = list(Exam.objects.filter(title='Copied exam').values_list('course__lms_id', 'start_only'))"
    )
    assert sorted(exams) == sorted([[str(source), True], [str(target), True]])
    for course in (source, target):
        admin.delete_course(course)


def test_the_form_warns_when_safe_exam_browser_would_block_the_camera_or_sameface(new_quiz, admin):
    quiz, manual = new_quiz(pages=0), {"seb_requiresafeexambrowser": 1}
    filtered = manual | {"seb_allowcapturecamera": 1, "seb_activateurlfiltering": 1}

    assert "would block the camera" in admin.change_quiz(quiz, **manual)[0]
    assert "would block Sameface" in admin.change_quiz(quiz, **filtered, seb_expressionsallowed="example.org")[0]
    assert (
        "would block Sameface"
        in admin.change_quiz(quiz, **filtered, seb_expressionsallowed="*", seb_regexblocked="local.ost")[0]
    )
    assert admin.change_quiz(quiz, **filtered, seb_expressionsallowed="example.org\nhttp://localhost/*") == []
    assert admin.change_quiz(quiz, **manual, seb_allowcapturecamera=0, samefaceignoreseb=True) == []


def add_course_link(admin, teacher, course, sameface):
    tool = sameface.ask("answer = Deployment.objects.get(registration__product='moodle').lms_id")
    admin.call("mod_lti_toggle_showinactivitychooser", tooltypeid=tool, courseid=course, showinactivitychooser=True)
    form = teacher.visit(f"/course/modedit.php?add=lti&course={course}&section=0&typeid={tool}")
    form.wait_for_function("M.util.pending_js.length === 0")
    press(form, "Select content")
    expect(form.locator("#id_name")).to_have_value("Identity check: enrol and practise")
    press(form, "Save and display")
    form.wait_for_url(re.compile("lti/view.php"))
    return f"/mod/lti/view.php?id={parameter(form.url, 'id')}"


def test_students_enrol_from_the_course_link_and_the_teacher_sees_who_has_not(
    admin, teacher, course, sameface, user, new_student, new_page, credentials, new_quiz
):
    early, late = new_student("Early"), user("Late")
    link = add_course_link(admin, teacher, course, sameface)
    early.pass_check(early.visit(link).frame_locator("#contentframe"), until="practised")
    shot(early.page, "moodle-course-link")

    stand_in = Administrator(new_page(camera={}), *credentials)
    stand_in.get("/course/loginas.php", id=1, user=late.id)
    tool = stand_in.visit(link).frame_locator("#contentframe")
    expect(tool.get_by_role("heading", level=1)).to_contain_text("Only the student can do this")
    expect(
        stand_in.visit(f"{PLUGIN}/shell.php?cmid={new_quiz(pages=1)}").get_by_text("logged in as somebody else")
    ).to_be_visible()

    tool = teacher.visit(link).frame_locator("#contentframe")
    tool.get_by_role("link", name="Class list").click()
    expect(tool.get_by_role("row").filter(has_text=late.name)).to_contain_text("Not enrolled")
    expect(tool.get_by_role("row").filter(has_text=early.user.name)).to_contain_text("Enrolled")
    shot(teacher.page, "moodle-class-list")
    teacher.page.set_viewport_size(PHONE)
    shot(teacher.page, "moodle-class-list")
    assert role_in_sameface(sameface, user("Teacher")) == "instructor"
