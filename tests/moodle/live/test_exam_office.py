"""What an exam office does in Moodle, and what Sameface learns with no teacher's help."""

import re
import secrets
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.kit.browser import PHONE, press, shot
from tests.moodle.live.people import PLUGIN, Teacher
from tests.moodle.live.site import date_fields

LIMIT = {"timelimit[enabled]": True, "timelimit[number]": 45, "timelimit[timeunit]": 60}


def test_sameface_learns_a_coming_quizs_times_class_and_groups(admin, own_course, user, sameface):
    sits, leaves, resits, assists = map(user, ("Student", "Classmate", "Third", "Assistant"))
    for member, role in [(sits, "student"), (leaves, "student"), (resits, "student"), (assists, "teacher")]:
        admin.enrol(own_course, member, role)
    group = admin.add_group(own_course, "Hall A & B", sits, leaves)
    only_group = f'{{"op":"&","c":[{{"type":"group","id":{group}}}],"showc":[true]}}'
    admin.save("/user/editadvanced.php", {"timezone": "UTC"})
    opens = datetime.now(UTC).replace(second=0, microsecond=0) - timedelta(days=9)

    def dates():
        return date_fields("timeopen", opens) | date_fields("timeclose", opens + timedelta(hours=2))

    quiz = admin.add_quiz(own_course, "Final", pages=0, availabilityconditionsjson=only_group, **dates(), **LIMIT)

    def known():
        admin.poll()
        return sameface.ask(f"""
            exam = Exam.objects.get(course__lms_id="{own_course}")
            course = exam.course
            answer = [
                exam.opens_at.isoformat(), exam.time_limit.seconds,
                sorted(course.memberships.values_list("person__email", flat=True)),
                list(course.group_names.values_list("name", flat=True)), course.group_members.count(),
            ]
        """)

    assert known() == [opens.isoformat(), 2700, [], [], 0]
    opens += timedelta(days=20)
    assert admin.change_quiz(quiz, **dates()) == []
    emails = [f"{member.username}@example.com" for member in (sits, leaves)]
    assert known() == [opens.isoformat(), 2700, sorted(emails), ["Hall A & B"], 2]

    # As for a quiz that was proctored before Sameface kept times.
    sameface.ask("Exam.objects.update(opens_at=None, time_limit=None)")
    admin.suspend(own_course, leaves)
    assert known() == [opens.isoformat(), 2700, emails[:1], ["Hall A & B"], 1]


def test_a_categorys_manager_switches_its_quizzes_on_and_off(admin, user, new_page, new_quiz, teacher, sameface):
    faculty = admin.add_category(f"Faculty {secrets.token_hex(3)}")
    course = admin.add_course("Statistics", admin.add_category("Department", faculty))
    off = {"pages": 0, "samefaceenabled": False}
    for name in ("Final <exam> & more", "Resit exam", "Warm-up"):
        admin.add_quiz(course, name, **off)
    admin.add_quiz(course, "Locked-down exam", seb_requiresafeexambrowser=1, **off)
    admin.add_quiz(course, "Old exam", **off, **date_fields("timeclose", datetime.now(UTC) - timedelta(days=3)))
    outside = new_quiz(**off)
    context = re.search(r'"contextid":(\d+)', admin.get("/course/index.php", categoryid=faculty).text())[1]
    admin.assign_manager(user("Dean"), context)
    dean = Teacher(new_page(), admin.url, user("Dean"))

    def proctored():
        exams = f"Exam.objects.filter(course__lms_id='{course}', enabled=True)"
        return sameface.ask(f"answer = sorted(exam.title[:5] for exam in {exams})")

    page = dean.visit(f"/course/index.php?categoryid={faculty}")
    page.locator(".secondary-navigation").get_by_role("menuitem", name="More").click()
    page.get_by_role("menuitem", name="Switch Sameface on or off").click()
    page.get_by_label("name contains").fill("e")
    press(page, "Show what will change")
    expect(page.locator("#quizaccess-sameface-bulk tbody tr")).to_have_count(3)
    expect(page.get_by_role("row", name="Locked-down")).to_contain_text("would block the camera")
    shot(page, "moodle-bulk")
    assert proctored() == []
    press(page, "Switch on the ticked quizzes")
    expect(page.get_by_text("Quizzes switched on: 2.")).to_be_visible()
    assert proctored() == ["Final", "Resit"]
    assert sameface.ask("answer = Entry.objects.latest('pk').actor.name") == user("Dean").name

    chosen = {"apply": 1, "on": 1, "plain[]": outside}
    assert "Quizzes switched on: 0." in dean.post(f"{PLUGIN}/quizzes.php", categoryid=faculty, **chosen).text()
    assert "nopermissions" in dean.post(f"{PLUGIN}/quizzes.php", categoryid=0, **chosen).text()
    assert "nopermissions" in teacher.post(f"{PLUGIN}/quizzes.php", categoryid=1, **chosen).text()

    page.set_viewport_size(PHONE)
    page.get_by_label("Switch Sameface", exact=True).select_option(label="Off")
    press(page, "Show what will change")
    page.get_by_label("Resit exam").uncheck()
    shot(page, "moodle-bulk")
    press(page, "Switch off the ticked quizzes")
    expect(page.get_by_text("Quizzes switched off: 1.")).to_be_visible()
    assert proctored() == ["Resit"]
    admin.delete_course(course)


def test_an_officer_reaches_sameface_from_the_sites_navigation(admin, user, new_page, sameface):
    officer = Teacher(new_page(), admin.url, user("Officer"))
    link = officer.page.get_by_role("menuitem", name="Sameface")
    officer.visit("/user/profile.php")
    expect(link).to_have_count(0)
    officer.page.get_by_role("link", name="My attempts in Sameface").click()
    officer.page.wait_for_url(f"{sameface.url}/**")
    sameface.ask(f"Person.objects.get(subject='{user('Officer').id}').grants.create(kind='officer')")
    admin.poll()

    shot(officer.visit("/user/preferences.php"), "moodle-navigation")
    link.click()
    expect(officer.page.get_by_role("link", name="Queue", exact=True)).to_have_attribute("aria-current", "page")
    assert sameface.ask("answer = Course.objects.filter(lms_id='1').exists()") is False
