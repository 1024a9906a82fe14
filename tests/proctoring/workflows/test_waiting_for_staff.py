"""An exam in which a student with no check waits for staff."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.template.loader import render_to_string
from django.utils import timezone

from proctoring.attempts.models import Basis, Exam
from proctoring.attempts.rules import RULES
from proctoring.live import check_queue, check_socket
from proctoring.live.threads import in_thread
from proctoring.people.groups import GroupLimit, set_groups
from proctoring.people.models import Grant, Platform, Role
from proctoring.workflows import alerts, tasks
from proctoring.workflows.board import BoardState
from proctoring.workflows.exam_settings import change_settings
from proctoring.workflows.roster import note_staff
from proctoring.workflows.sittings import excuse_lost_camera, is_leasable
from proctoring.workflows.stages import begin_try, go_on, note_kept_waiting
from tests.kit.pages import Page, in_a_web_process
from tests.kit.rows import a_person, an_exam
from tests.kit.sitter import STAND_IN, Sitter


@pytest.fixture
def sitter(db, clock):
    return Sitter(clock, an_exam(waits_for_staff=True))


DEAD_ENDS = {
    "no answer to the notice": lambda sitter: sitter,
    "declining": lambda sitter: sitter.answers(False),
    "no try": lambda sitter: sitter.answers(),
    "three tries": lambda sitter: [sitter.answers().enrols(), *(sitter.tries(STAND_IN) for _ in range(3))],
    "our queue": lambda sitter: note_kept_waiting(begin_try(sitter.answers().place())),
}


@pytest.mark.parametrize("dead_end", DEAD_ENDS)
def test_no_dead_end_leads_on_until_staff_admit(sitter, dead_end):
    DEAD_ENDS[dead_end](sitter.opens())
    for without_camera in (False, True):
        go_on(sitter.arrival("laptop"), without_camera)
    assert (sitter.sitting, sitter.place().waits_for_staff, sitter.place().may_have_started) == (None, True, False)
    assert sitter.vouch() == 1
    assert sitter.sitting.basis == Basis.STAFF


def test_a_student_who_waits_can_still_pass_and_a_second_browser_waits_again(sitter):
    DEAD_ENDS["three tries"](sitter.opens())
    assert sitter.row.state is BoardState.STUCK
    assert sitter.tries()
    go_on(sitter.arrival("phone"), without_camera=True)
    assert (sitter.sitting.device, sitter.place("phone").may_have_started) == ("laptop", True)


def test_an_arrangement_goes_on_but_presence_alone_needs_its_camera(sitter):
    Platform.objects.update(presence_only=True)
    go_on(sitter.answers().arrival("laptop"), without_camera=True)
    assert sitter.sitting is None
    assert sitter.goes_on().sitting.watched
    sitter.person.accommodations.create(allowance="no_biometrics")
    go_on(sitter.arrival("phone"), without_camera=True)
    assert (sitter.sitting.basis, sitter.sitting.device) == (Basis.ARRANGED, "phone")


def test_a_camera_lost_in_mid_quiz_shows_on_the_board_and_keeps_the_lease(sitter):
    assert sitter.gets_in().sits(2).row.remark == ""
    sitter.waits(RULES.camera_lost_seconds)
    assert sitter.row.remark == "No pictures are arriving from the camera"
    assert excuse_lost_camera(sitter.sitting)
    assert is_leasable(sitter.attempt, "")
    assert sitter.row.remark == Basis.NO_CAMERA.label


def test_a_browser_without_a_socket_waits_too(sitter):
    told = Page(sitter.attempt).polls(go_on="")
    assert (told["waits"], told["started"], "admission" in told) == (True, False, False)
    assert (sitter.sitting, sitter.row.state) == (None, BoardState.STUCK)


def test_the_socket_holds_a_student_whom_we_keep_waiting_and_follows_the_setting(transactional_db, sitter, monkeypatch):
    page = Page(sitter.answers().enrols().attempt)
    monkeypatch.setattr(check_queue, "ADMITTED_A_TICK", 0)
    monkeypatch.setattr(check_socket, "RULES", replace(RULES, kept_waiting_seconds=1))

    async def wait():
        async with page.line() as line:
            await line.say("begin", flash=False)
            await line.hear("kept_waiting")
            assert (await in_thread(lambda: sitter.row)).state is BoardState.STUCK
            await line.say("go_on", without_camera=True)
            assert (await line.hear("stage"))["stage"] == "check"
            await in_thread(change_settings, sitter.exam, sitter.instructor, waits_for_staff=False)
            assert (await line.hear("rule"))["waits"] is False

    in_a_web_process(wait)
    assert sitter.goes_on(page.device).sitting.basis == Basis.SERVICE_FAILED


@pytest.mark.parametrize("opened", [Platform, Exam])
def test_nobody_waits_while_the_lms_lets_everybody_in(sitter, opened):
    sitter.opens().answers(False)
    opened.objects.update(open_until=timezone.now())
    assert (sitter.place().waits_for_staff, alerts.exams_to_alert().exists()) == (True, True)
    opened.objects.update(open_until=timezone.now() + timedelta(hours=1))
    assert not alerts.exams_to_alert()
    assert sitter.goes_on().sitting.basis == Basis.DECLINED


def test_nobody_goes_on_waiting_for_a_quiz_that_is_no_longer_proctored(sitter):
    sitter.opens().answers(False)
    Exam.objects.update(enabled=False)
    assert (sitter.place().waits_for_staff, alerts.exams_to_alert().exists()) == (False, False)


def test_an_accommodation_takes_a_student_who_declined_off_the_stuck(transactional_db, sitter):
    page = Page(sitter.answers(False).attempt)

    async def wait():
        async with page.line() as line:
            assert (await in_thread(lambda: sitter.row)).state is BoardState.STUCK
            await in_thread(sitter.person.accommodations.create, allowance="no_biometrics")
            await line.say("lease")
            told = await line.hear("stage")
            assert (told["way_on"], told["waits"]) == (Basis.ARRANGED, False)
            assert (await in_thread(lambda: sitter.row)).state is BoardState.WAITING

    in_a_web_process(wait)


def test_withdrawing_in_mid_quiz_leads_to_staff_and_not_round_them(sitter):
    sitter.gets_in().sits(2).answers(False)
    go_on(sitter.arrival("laptop"), without_camera=True)
    assert (sitter.sitting, sitter.place().waits_for_staff, sitter.place().may_have_started) == (None, True, True)
    assert sitter.opens().vouch() == 1
    assert (sitter.sitting.basis, sitter.sitting.watched) == (Basis.STAFF, False)


def test_those_who_can_admit_get_one_email_that_names_nobody(sitter, settings, mailoutbox):
    settings.SAMEFACE_SENDS_EMAIL, course = True, sitter.exam.course
    staff = {
        "teacher": (Role.INSTRUCTOR, None),
        "invigilator": (None, Grant.Kind.INVIGILATOR),
        "faces": (None, Grant.Kind.FACES),
        "classmate": (Role.STUDENT, None),
    }
    for name, (role, grant) in staff.items():
        a_person(course, role, grant, email=f"{name}@example.org")
    set_groups(course, {sitter.person.pk: ["own"]})
    for group in ("own", "other"):
        tutor = a_person(course, Role.ASSISTANT, email=f"{group}@example.org")
        note_staff(course, tutor, Role.ASSISTANT, GroupLimit([group]))

    sitter.opens()
    tasks.sweep()
    assert not mailoutbox
    sitter.answers(False)
    tasks.sweep()
    assert sorted(mail.to[0].split("@")[0] for mail in mailoutbox) == ["invigilator", "own", "teacher"]
    assert "1 student cannot get into A quiz" in mailoutbox[0].body
    assert not [mail for mail in mailoutbox if f"{sitter.person.name}," in mail.body or "0012345" in mail.body]

    sitter.waits(RULES.alert_seconds + 1)
    assert not alerts.exams_to_alert()
    sitter.opens("phone")
    tasks.sweep()
    sitter.opens("tablet")
    tasks.sweep()
    assert len(mailoutbox) == 6


def test_an_email_that_the_server_refused_is_sent_again(sitter, settings, monkeypatch):
    settings.SAMEFACE_SENDS_EMAIL = True
    a_person(sitter.exam.course, Role.INSTRUCTOR, email="teacher@example.org")
    monkeypatch.setattr(alerts, "send", lambda *mail: False)
    sitter.opens().answers(False)
    alerts.alert_staff()
    assert alerts.exams_to_alert().get() == sitter.exam
    Exam.objects.update(waits_for_staff=False)
    assert not alerts.exams_to_alert()


def test_the_page_claims_no_alert_which_there_may_be_nobody_to_get(sitter):
    sitter.opens().answers(False)
    alerts.alert_staff()
    page = render_to_string("student/sit.html", {"attempt": sitter.attempt, "person": sitter.person, "page": {}})
    assert ("alerted" in page, "You are waiting for staff" in page, "If nobody comes" in page) == (False, True, True)
