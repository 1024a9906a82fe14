"""Requests for help, answers and announcements."""

import io
import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from proctoring.attempts.models import Announcement, Attempt, Basis, Message
from proctoring.live import courier
from proctoring.live.threads import in_thread
from proctoring.people.groups import GroupLimit, set_groups
from proctoring.people.models import Role
from proctoring.privacy.export import export
from proctoring.privacy.removal import forget
from proctoring.review.case_file import write_case_file
from proctoring.workflows import alerts, messaging
from proctoring.workflows.lms_events import confirm
from proctoring.workflows.retention import apply_retention
from proctoring.workflows.roster import note_staff
from proctoring.workflows.sittings import sweep_attempts
from tests.kit.pages import Page, in_a_web_process
from tests.kit.rows import a_person, signed_in
from tests.proctoring.web.teaching.test_board import Hall

pytestmark = pytest.mark.django_db
MARKUP = "<b>Q3</b> & <script>"


@pytest.fixture
def hall():
    return Hall()


def answer(hall, attempt, text="", read_to=0, **more):
    return hall.client.post(reverse("teaching:answer", args=[attempt.pk]), {"text": text, "read_to": read_to, **more})


def announce(hall, text, client=None):
    return (client or hall.client).post(reverse("teaching:announce"), {"exam": hall.exam.pk, "text": text})


def texts(told):
    return [message["text"] for message in told["messages"]]


def test_a_request_comes_first_until_staff_have_dealt_with_all_of_it(hall):
    hall.arrive(9, Basis.NO_CAMERA)
    page = Page(hall.arrive())
    [first] = page.asks(MARKUP).json()["messages"]

    def top():
        board = hall.client.get(hall.url)
        assert MARKUP not in board.text
        return board.context["rows"][0].attempt == page.attempt, board.context["wanted"]

    assert top() == (True, 2)
    second = page.asks("And Q4").json()["messages"][-1]
    assert answer(hall, page.attempt, "Read it again", first["id"]).status_code == 200
    assert top() == (True, 2)
    answer(hall, page.attempt, read_to=second["id"], close="")
    assert top() == (False, 1)
    assert texts(page.polls()) == [MARKUP, "And Q4", "Read it again"]


def test_what_is_empty_too_long_too_fast_or_too_late_is_refused_with_its_reason(hall):
    page = Page(hall.arrive())
    for send in (page.asks, lambda text: answer(hall, page.attempt, text), lambda text: announce(hall, text)):
        assert send(" \r\n").json() == {"said": "Write something first."}
        assert send("x" * 501).json() == {"said": "A message may have 500 characters."}
        assert [send("x\r\n" * 250).status_code for _ in range(6)] == [200] * 5 + [400]
    long_ago = {"attempt": page.attempt, "kind": "request", "at": timezone.now() - timedelta(hours=1)}
    Message.objects.update(at=long_ago["at"])
    Message.objects.bulk_create(Message(**long_ago) for _ in range(messaging.MOST - 5))
    assert page.asks("More").json() == {"said": "No more messages can be sent here."}
    confirm(page.attempt, ended_at=timezone.now())
    assert "has ended" in answer(hall, page.attempt, "Hello").json()["said"]
    assert answer(hall, page.attempt, "Hello", read_to="x").status_code == 400


def test_any_text_is_stored_as_it_was_written_or_refused(hall):
    attempt = hall.arrive()

    @settings(max_examples=40)
    @given(st.text(st.characters(codec="utf-8"), max_size=30))
    def check(text):
        with transaction.atomic():
            if words := text.replace("\0", "").split():
                messaging.ask_for_help(attempt.pk, text)
                assert attempt.messages.get().text.split() == words
            else:
                with pytest.raises(messaging.NotSent):
                    messaging.ask_for_help(attempt.pk, text)
            transaction.set_rollback(True)

    check()


def test_an_announcement_reaches_latecomers_once_and_only_the_senders_groups(hall):
    course = hall.exam.course
    tutor = a_person(course, Role.ASSISTANT)
    note_staff(course, tutor, Role.ASSISTANT, GroupLimit(["a"]))
    announce(hall, "Yesterday")
    Announcement.objects.update(at=timezone.now() - timedelta(hours=25))
    announce(hall, "To all")
    assert "your own groups" in announce(hall, "To A", signed_in(tutor, course, Role.ASSISTANT)).json()["said"]
    ours, theirs, elsewhere, never_here = (Page(it.arrive()) for it in (hall, hall, Hall(), hall))
    set_groups(course, {ours.attempt.person_id: ["a"], theirs.attempt.person_id: ["b"]})
    told = [texts(page.polls()) for page in (ours, ours, theirs, elsewhere)]
    assert told == [["To all", "To A"], ["To all", "To A"], ["To all"], []]
    assert not never_here.attempt.messages.exists()
    apply_retention()
    assert Announcement.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_messages_reach_open_sockets_even_if_word_of_them_is_lost(hall, monkeypatch):
    one, other = Page(hall.arrive()), Page(hall.arrive())
    monkeypatch.setattr(courier, "LOOK_SECONDS", 600)

    async def talk():
        async with one.line() as first, other.line() as second:
            await in_thread(answer, hall, one.attempt, "To you")
            assert texts(await first.hear("messages")) == ["To you"]
            courier.LOOK_SECONDS = 0.1
            await in_thread(announce, hall, "To all")
            assert texts(await second.hear("messages")) == ["To all"]
            await in_thread(hall.exam.announcements.create, text="Unsignalled")
            assert texts(await second.hear("messages")) == ["To all", "Unsignalled"]
        async with one.line() as again:
            assert texts(await again.hear("messages")) == ["To you", "To all", "Unsignalled"]

    in_a_web_process(talk)


def test_a_request_that_nobody_answers_is_emailed_about_once(hall, settings, mailoutbox):
    settings.SAMEFACE_SENDS_EMAIL = True
    a_person(hall.exam.course, Role.INSTRUCTOR, email="teacher@example.org")
    Page(hall.arrive()).asks("My secret")
    assert not alerts.exams_to_alert()
    Message.objects.update(at=timezone.now() - timedelta(minutes=2))
    alerts.alert_staff()
    alerts.alert_staff()
    [mail] = mailoutbox
    assert ("1 student has asked for help" in mail.body, "secret" in mail.body) == (True, False)


def test_messages_are_in_the_record_as_text_and_go_with_the_student(hall):
    page = Page(attempt := hall.arrive())
    page.asks(MARKUP)
    answer(hall, attempt, "An answer")
    announce(hall, "An announcement")
    page.polls()
    attempt.browsers.all().delete()
    Attempt.objects.update(created_at=timezone.now() - timedelta(days=2))
    sweep_attempts()
    assert Attempt.objects.begun().get() == attempt  # though the student never got in
    attempt = confirm(attempt, ended_at=timezone.now())

    teacher = signed_in(a_person(hall.exam.course, Role.INSTRUCTOR), hall.exam.course, Role.INSTRUCTOR)
    for client, route in ((teacher, "review:attempt"), (page.client, "student:attempt")):
        html = client.get(reverse(route, args=[attempt.pk])).text
        assert all(text in html for text in ("&lt;b&gt;Q3", "An answer", "An announcement", hall.invigilator.name))
    pdf = "".join(it.extract_text() for it in PdfReader(io.BytesIO(write_case_file(attempt, attempt.person))).pages)
    data = json.loads(ZipFile(io.BytesIO(export(attempt.person, attempt.person))).read("data.json"))
    assert [it["text"] for it in data["Messages"] if it["text"] in pdf] == [MARKUP, "An answer", "An announcement"]
    forget([attempt.person])
    assert not Message.objects.exists()
