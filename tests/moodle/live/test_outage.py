"""Sameface's process is really stopped."""

import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qs

import jwt
from playwright.sync_api import expect

from tests.kit.browser import PHONE, VISITOR, press, shot
from tests.moodle.live.people import ANSWERS, PLUGIN, SECRET, Teacher


@contextmanager
def outage(sameface):
    sameface.processes[0].stop()
    try:
        yield
    finally:
        sameface.processes[0].start()


def test_a_sitting_student_goes_on_and_the_gap_is_ours(
    new_quiz, student, new_student, teacher, admin, sameface, record
):
    quiz, second_browser = new_quiz(), new_student()
    student.get_in(quiz)
    student.answer(1)
    (attempt,) = admin.attempts(quiz)
    with outage(sameface):
        expect(student.page.get_by_text("Carry on with the quiz")).to_be_visible()
        student.page.wait_for_timeout(45_000)
        student.answer(2)
        student.sees(3)
        shot(student.page, "moodle-outage")
        student.page.reload()
        student.sees(3)
        assert second_browser.is_shut_out(quiz, attempt)
    expect(student.tool.locator("#status")).to_have_attribute("data-status", "watching")
    student.finish(3)

    teacher.open_results(quiz)
    assert [(seen["cause"], seen["incidents"], len(seen["closures"])) for seen in record()] == [("ours", [], 1)]
    assert sameface.ask("answer = Outage.objects.exclude(platform=None).count()") >= 1
    assert admin.answers(attempt) == ANSWERS


def test_a_teacher_opens_the_quiz_to_everyone_and_the_reports_arrive_afterwards(
    new_quiz, new_student, teacher, admin, sameface, record
):
    quiz, student = new_quiz(pages=1), new_student()
    late = new_student("Classmate", {"person": VISITOR})
    with outage(sameface):
        student.press_start(quiz)
        expect(student.page.get_by_text("tell your teacher, who can open the quiz")).to_be_visible()
        shot(student.page, "moodle-down")
        assert student.is_shut_out(quiz)

        teacher.set_gate(quiz, "Open to everyone")
        student.answer(1)
        student.hand_in()
        student.page.wait_for_url("**/review.php*")
        late.press_start(quiz)
        expect(late.page.get_by_text(SECRET)).to_be_visible()
        late.page.locator(".que input[type=text]").fill("first")
        press(late.page, "Finish attempt ...")
        late.page.wait_for_url("**/summary.php*")

    expect(teacher.results_of(student.user, quiz)).to_contain_text("Unmonitored, because an instructor had opened")
    shot(teacher.page, "moodle-results")
    assert [(seen["cause"], seen["ended"]) for seen in record()] == [("opened_to_all", True), ("opened_to_all", False)]

    teacher.set_gate(quiz, "Require Sameface again")
    assert late.is_shut_out(quiz, admin.attempts(quiz)[1])
    assert [admin.answers(attempt) for attempt in admin.attempts(quiz)] == [["first"], ["first"]]


def switch_on(page, duration):
    page.get_by_role("menuitem", name="Sameface").click()
    page.get_by_role("menuitem", name="Outage switch").click()
    page.get_by_label("For how long").select_option(label=duration)
    press(page, "Open every proctored quiz")
    expect(page.get_by_text("outage switch is on until")).to_be_visible()


def test_the_outage_switch_opens_every_quiz_while_sameface_is_down_and_expires_by_itself(
    new_quiz, own_course, new_student, new_page, office, teacher, admin, sameface, record
):
    elsewhere, quiz = admin.add_quiz(own_course, "Elsewhere", pages=1), new_quiz(pages=1)
    student, late = new_student(), new_student("Classmate", {"person": VISITOR})
    admin.enrol(own_course, student.user, "student")
    sameface.ask("Exam.objects.filter(pk=Exam.objects.latest('pk').pk).update(waits_for_staff=True)")
    manager = Teacher(new_page(), admin.url, office)
    with outage(sameface):
        assert "nopermissions" in teacher.post(f"{PLUGIN}/outage.php", seconds=3600).text()
        assert "invalidrequest" in manager.post(f"{PLUGIN}/outage.php", seconds=10**9).text()
        student.press_start(quiz)
        expect(student.page.get_by_text("tell your teacher, who can open the quiz")).to_be_visible()
        assert student.is_shut_out(elsewhere)

        switch_on(manager.visit("/user/preferences.php"), "1 min")
        over = time.time() + 61
        student.sit_without_sameface(elsewhere)
        student.type(1)
        shot(manager.page, "moodle-outage-switch")
        assert "outage switch is on until" in manager.get("/my/").text()
        assert "outage switch has opened every" in teacher.get("/mod/quiz/view.php", id=quiz).text()

        time.sleep(max(0, over - time.time()))
        assert late.is_shut_out(quiz)
        assert student.is_shut_out(elsewhere)
        assert "The outage switch is off" in manager.get(f"{PLUGIN}/outage.php").text()
        student.answer(1)
        student.hand_in()
        student.page.wait_for_url("**/review.php*")
        assert student.is_shut_out(quiz)

    expect(teacher.results_of(student.user, quiz)).to_contain_text("because the outage switch had opened every quiz")
    assert [(seen["cause"], seen["ended"], seen["incidents"]) for seen in record()] == [("site_opened", True, [])]
    assert admin.answers(*admin.attempts(quiz)) == ["first"]
    log = admin.get("/report/log/index.php", chooselog=1, id=0, user=office.id).text()
    assert "opened every proctored quiz until" in log


def test_the_outage_switch_is_ended_early_and_sameface_shows_it_meanwhile(
    new_quiz, student, new_page, office, teacher, admin, sameface
):
    quiz, manager = new_quiz(pages=1), Teacher(new_page(), admin.url, office)
    switch_on(manager.visit("/user/preferences.php"), "1 hour")
    try:
        teacher.open_results(quiz)
        sameface.ask("from lti.reports import act_on_waiting_reports; act_on_waiting_reports()")
        teacher.page.reload()
        expect(teacher.page.get_by_text("The outage switch is on until")).to_be_visible()
        shot(teacher.page, "moodle-outage-in-sameface")
        shot(teacher.visit(f"/mod/quiz/view.php?id={quiz}"), "moodle-outage-quiz")
        manager.page.set_viewport_size(PHONE)
        shot(manager.page, "moodle-outage-switch")
    finally:
        press(manager.page, "End it now")
    expect(manager.page.get_by_text("The outage switch is off")).to_be_visible()
    assert student.is_shut_out(quiz)
    logged = sameface.ask("""
        from lti.reports import act_on_waiting_reports
        act_on_waiting_reports()
        entry = Entry.objects.filter(target__startswith="platform").latest("pk")
        answer = [entry.actor.name, entry.changes[0]["new"], entry.platform.is_open_to_all]
    """)
    assert logged == [office.name, "none", False]


@contextmanager
def failing_to_open(sameface, event, status):
    """Stands in for a stopped Sameface, and fails each `event` that lifts a gate. Lists whether each `event` did."""
    lifts = []

    class Reports(BaseHTTPRequestHandler):
        def do_POST(self):
            (token,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["JWT"]
            claims = jwt.decode(token, options={"verify_signature": False})
            if watched := claims["event"] == event:
                lifts.append("open_until" in claims)
            self.send_response(status if watched and lifts[-1] else 200)
            self.end_headers()
            self.wfile.write(b"{}")

    with HTTPServer(("127.0.0.1", sameface.port), Reports) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield lifts
        finally:
            server.shutdown()


def test_the_end_of_the_outage_switch_does_not_overtake_its_unanswered_start(new_page, office, admin, sameface):
    manager = Teacher(new_page(), admin.url, office)
    with outage(sameface):
        switch_on(manager.visit("/user/preferences.php"), "1 hour")
        press(manager.page, "End it now")
        expect(manager.page.get_by_text("The outage switch is off")).to_be_visible()
        with failing_to_open(sameface, "site_opened", 503) as lifts:
            assert "no answer" in admin.run_task("send_reports")

    admin.run_task("send_reports")
    is_on = sameface.ask("""
        from lti.reports import act_on_waiting_reports
        act_on_waiting_reports()
        answer = Registration.objects.get(product="moodle").platform.is_open_to_all
    """)
    assert (lifts, is_on) == ([True], False)


def test_putting_a_gate_back_does_not_overtake_its_refused_lifting(new_quiz, teacher, admin, sameface):
    quiz = new_quiz(pages=0)
    with outage(sameface), failing_to_open(sameface, "opened", 429) as lifts:
        teacher.set_gate(quiz, "Open to everyone")
        teacher.set_gate(quiz, "Require Sameface again")
        admin.run_task("send_reports")
    assert set(lifts) == {True}
