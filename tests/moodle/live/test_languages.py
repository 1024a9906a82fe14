"""Moodle's language and time zone carry over. Every browser here is in English and in UTC."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.kit.browser import PHONE, press, shot
from tests.moodle.live.people import Teacher
from tests.moodle.live.site import date_fields

BOGOTA = "America/Bogota"
ELSEWHERE = {"locale": "en-GB", "timezone_id": "UTC"}


@pytest.fixture
def reader(admin, user):
    """Gives a user a language and a zone in Moodle."""

    def reader(name, language, zone="99"):
        path = f"/user/language.php?id={user(name).id}"
        if not admin.visit(path).locator(f"[name=lang] [value={language}]").count():
            pytest.skip(f"NOT RUN: needs Moodle's language pack {language}")
        admin.save(path, {"lang": language})
        admin.save(f"/user/editadvanced.php?id={user(name).id}", {"timezone": zone})
        return user(name)

    return reader


@pytest.fixture
def known(sameface):
    return lambda user: sameface.ask(f"""
        person = Person.objects.get(subject="{user.id}")
        answer = [person.languages[0], person.lms_zone]
    """)


def test_a_student_in_bogota_consents_is_prompted_and_is_notified_in_spanish(
    reader, new_quiz, new_student, teacher, admin, sameface, known
):
    quiz, _ = new_quiz(pages=1), reader("Lucia", "es", BOGOTA)
    student, heard = new_student("Lucia", {"obeys": False}, **ELSEWHERE), []
    student.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(str(frame))))
    page = student.visit(f"/mod/quiz/view.php?id={quiz}")
    expect(page.get_by_role("link", name="Practicar la comprobación de identidad")).to_be_visible()
    student.press_start(quiz)
    expect(student.tool.get_by_role("button", name="No acepto")).to_be_visible()
    shot(page, "moodle-consent-es")
    press(student.tool, "Acepto")
    press(student.tool, "Sí, encender la cámara")
    expect(student.tool.locator("#capture-prompt")).to_contain_text("Gire la cabeza")
    assert any("Gire la cabeza" in frame for frame in heard)
    student.camera(obeys=True)
    student.sees(1)
    assert known(student.user) == ["es", BOGOTA]
    student.answer(1)
    student.page.frame("sameface-quiz").locator("#frm-finishattempt").evaluate("form => form.submit()")
    expect(student.tool.get_by_role("heading", name="Su intento ha terminado")).to_be_visible()

    # Only an attempt that is not clear can be asked about.
    teacher.set_gate(unwatched := new_quiz(pages=1), "Open to everyone")
    student.sit_without_sameface(unwatched)
    title = sameface.ask("""
        from proctoring.people.visitors import Visitor
        from proctoring.review.cases import version_of
        from proctoring.workflows.decisions import decide
        attempt = Exam.objects.latest("pk").attempts.get()
        officer = attempt.person.platform.persons.create(subject="another officer", name="Officer")
        officer.grants.create(kind="officer")
        decide(Visitor(officer), attempt.pk, "asked", "Where were you?", version_of(attempt))
        answer = attempt.exam.title
    """)
    admin.poll()
    notes = student.call("message_popup_get_popup_notifications", useridto=student.user.id)["notifications"]
    assert f"Una pregunta sobre su intento en {title}" in [note["subject"] for note in notes]


def test_a_teacher_in_bogota_reads_the_same_times_in_both(reader, admin, course, new_quiz, new_page, known, sameface):
    admin.enrol(course, teaches := reader("Mateo", "es", BOGOTA), "editingteacher")
    admin.save("/user/editadvanced.php", {"timezone": "UTC"})
    opens = (datetime.now(UTC) + timedelta(days=3)).replace(hour=14, minute=45)
    quiz = new_quiz(pages=0, **date_fields("timeopen", opens))
    page = Teacher(new_page(**ELSEWHERE), admin.url, teaches).visit(f"/mod/quiz/view.php?id={quiz}")
    day = opens.astimezone(ZoneInfo(BOGOTA)).day
    expect(page.locator(".activity-dates")).to_contain_text(re.compile(rf"\b{day} .* 0?9:45"))
    page.get_by_role("link", name="Resultados de Sameface").click()
    expect(page.locator("html")).to_have_attribute("lang", "es")
    page.goto(
        sameface.url
        + sameface.ask("""
        from django.urls import reverse
        answer = reverse("teaching:readiness", args=[Exam.objects.latest("pk").pk])
    """)
    )
    expect(page.locator("main")).to_contain_text(re.compile(rf"\b{day} .* 9:45 UTC.5"))
    shot(page, "moodle-results-es")
    assert known(teaches) == ["es", BOGOTA]


def test_the_class_list_brings_both_and_what_moodle_forces_wins_at_a_launch(
    reader, admin, own_course, new_student, known, sameface
):
    listed, plain = reader("Sofia", "es", BOGOTA), reader("Noor", "ar")
    for member in (listed, plain):
        admin.enrol(own_course, member, "student")
    quiz = admin.add_quiz(own_course, "Final", pages=0, **date_fields("timeopen", datetime.now(UTC) + timedelta(3)))
    with admin.configured("locationsettings", s__timezone=lambda _: "Africa/Cairo"):
        admin.poll()
    assert (known(listed), known(plain)) == (["es", BOGOTA], ["ar", "Africa/Cairo"])

    admin.save(f"/course/edit.php?id={own_course}", {"lang": "ar"}, "#id_saveanddisplay")
    with admin.configured("locationsettings", s__forcetimezone=lambda _: "Asia/Riyadh"):
        page = new_student("Sofia", **ELSEWHERE).visit(f"/mod/quiz/view.php?id={quiz}")
        page.get_by_role("link", name="التدرّب على التحقق من الهوية").click()
        page.wait_for_url(f"{sameface.url}/practise/")
    admin.poll()
    assert known(listed) == ["ar", "Asia/Riyadh"]


def test_the_shell_runs_right_to_left_on_a_phone_and_the_globe_works_in_it(reader, new_quiz, new_student):
    quiz, _ = new_quiz(pages=1), reader("Layla", "ar")
    student = new_student("Layla", viewport=PHONE, **ELSEWHERE)
    page, tool = student.visit(f"/mod/quiz/view.php?id={quiz}"), student.tool
    shot(page, "moodle-view-ar")
    student.press_start(quiz)
    expect(tool.locator("[data-action=agree]")).to_be_visible()
    shot(page, "moodle-consent-ar")
    leave = page.get_by_role("link", name="مغادرة")
    assert leave.bounding_box()["x"] < page.locator("#quizaccess-sameface-shell h1").bounding_box()["x"]

    tool.locator(".languages summary").click()
    shot(page, "moodle-globe-ar")
    press(tool, "Español")
    press(tool, "Acepto")
    press(tool, "Sí, encender la cámara")
    student.sees(1)
    shot(page, "moodle-sitting-ar")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.set_viewport_size({"width": 1280, "height": 800})
    shot(page, "moodle-sitting-ar")
    assert page.locator("[name=sameface-tool]").bounding_box()["x"] == 0
    page.reload()
    student.sees(1)
    expect(tool.locator("html")).to_have_attribute("lang", "es")
