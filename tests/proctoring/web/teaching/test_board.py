import json
from datetime import timedelta

import pytest
from channels.layers import get_channel_layer
from channels.testing import WebsocketCommunicator
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from proctoring.attempts.arrivals import Arrival, socket_token
from proctoring.attempts.models import Attempt, Basis, Browser, Confirmation, Result
from proctoring.audit.models import Action, Entry
from proctoring.live import board_socket
from proctoring.live.threads import in_thread
from proctoring.people.groups import GroupLimit, set_groups
from proctoring.people.models import Grant, Person, Role
from proctoring.workflows.board import SILENT_SECONDS, Offer
from proctoring.workflows.lms_events import attempt_to_sit
from proctoring.workflows.notifications import BOARDS, Urgency, tell_boards
from proctoring.workflows.roster import note_staff
from proctoring.workflows.sittings import open_sitting
from proctoring.workflows.stages import Stage, locate
from sameface.asgi import application
from tests.kit.pages import in_a_web_process
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in
from tests.kit.sitter import STAND_IN

pytestmark = pytest.mark.django_db


class Hall:
    def __init__(self):
        self.exam = an_exam()
        self.invigilator = a_person(self.exam.course, None, Grant.Kind.INVIGILATOR)
        self.client, self.url = signed_in(self.invigilator), reverse("teaching:board", args=[self.exam.pk])

    def arrive(self, minutes_ago=0, stuck="", person=None):
        attempt = attempt_to_sit(self.exam, person or a_person(self.exam.course), 1)
        since = timezone.now() - timedelta(minutes=minutes_ago)
        attempt.browsers.create(device="device", waiting_since=since, stuck=stuck)
        return attempt

    def rows(self, **query):
        rows = self.client.get(self.url, query).context["rows"]
        return [(row.state.name, row.offer is not None, row.minutes_lost) for row in rows]

    def admit(self, *attempts):
        form = {"attempt": [offer_on(attempt) for attempt in attempts], "how": "ID card"}
        return self.client.post(self.url, form, follow=True).text


def offer_on(attempt):
    browser, sitting = attempt.browsers.first(), attempt.sittings.last()
    return str(Offer(attempt.pk, browser.pk if browser else 0, sitting.pk if sitting else 0))


def arrival_of(attempt):
    return Arrival(attempt.person_id, "device", attempt.pk)


@pytest.fixture
def hall():
    return Hall()


def test_those_who_need_staff_come_first_and_no_result_is_shown(hall):
    an_attempt(hall.exam, incidents=[("different_person", 10, 20)])
    an_attempt(hall.exam, ended_at=None)
    an_attempt(hall.exam, basis=Basis.DECLINED)
    attempt_to_sit(hall.exam, a_person(hall.exam.course), 1)
    open_sitting(inside := hall.arrive(3), arrival_of(inside), Basis.CHECKED, watched=True)
    for minutes, stuck in [(1, ""), (2, Basis.NO_CAMERA), (9, Basis.CHECKS_FAILED)]:
        hall.arrive(minutes, stuck)
    wanted = [("STUCK", True, 9), ("STUCK", True, 2), ("WAITING", True, 1), ("FINISHED", True, 0)]
    assert hall.rows() == [*wanted, ("SITTING", False, 3), ("AWAY", False, 0), ("FINISHED", False, 0)]
    assert hall.rows(show="stuck") == wanted[:2]
    assert hall.rows(q=inside.person.name) == [("SITTING", False, 3)]
    assert "flagged" not in hall.client.get(hall.url).text.lower()


def test_admitting_many_lets_each_in_and_keeps_their_minutes(hall):
    stuck = [hall.arrive(5, Basis.NO_CAMERA) for _ in range(3)]
    assert "vouched for 3 students" in hall.admit(*stuck)
    assert [locate(arrival_of(attempt)).stage for attempt in stuck] == [Stage.SITTING] * 3
    assert hall.rows() == [("SITTING", False, 5)] * 3
    assert Entry.objects.filter(action=Action.ADMITTED, actor=hall.invigilator).count() == 3


def test_vouching_afterwards_confirms_one_who_went_on(hall):
    hall.admit(went_on := an_attempt(hall.exam, basis=Basis.DECLINED))
    went_on.refresh_from_db()
    assert (went_on.result, went_on.confirmations.get().how) == (Result.CONFIRMED, "ID card")


def test_nobody_vouches_for_a_passed_check_a_bypass_another_exam_or_themselves(hall):
    others = an_attempt(hall.exam), an_attempt(hall.exam, basis=None), an_attempt(basis=Basis.DECLINED)
    assert "4 were passed over" in hall.admit(*others, hall.arrive(person=hall.invigilator))
    assert not Confirmation.objects.exists()
    assert hall.client.post(hall.url, {"one": "nonsense"}).status_code == 400


def test_enter_in_the_text_field_keeps_what_was_typed(hall):
    hall.arrive()
    page = hall.client.post(hall.url, {"how": "Passport"}, follow=True).text
    assert ("Tick at least one" in page, 'name="how" value="Passport"' in page) == (True, True)


def test_two_thousand_students_take_as_many_queries_as_one(hall):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            page = hall.client.get(reverse("teaching:board-rows", args=[hall.exam.pk]))
        return len(captured), len(page.context["rows"])

    hall.arrive()
    few, _ = queries()
    crowd = Person.objects.bulk_create(Person(platform=hall.exam.course.platform, subject=n) for n in range(2000))
    attempts = Attempt.objects.bulk_create(Attempt(exam=hall.exam, person=person, number=1) for person in crowd)
    Browser.objects.bulk_create(Browser(attempt=attempt, waiting_since=timezone.now()) for attempt in attempts)
    assert queries() == (few, 100)


@pytest.mark.django_db(transaction=True)
def test_the_socket_refuses_another_origin_and_tells_of_a_rush_once(hall, settings, monkeypatch):
    monkeypatch.setattr(board_socket, "QUIET_SECONDS", 1)
    hello, elsewhere = {"type": "hello", "token": socket_token(hall.client.session, BOARDS)}, an_exam().pk

    async def heard_from(origin):
        socket = WebsocketCommunicator(application, "/sockets/boards/", [(b"origin", origin.encode())])
        await socket.connect(60)
        await socket.send_json_to(hello)
        heard = [await socket.receive_output(60)]
        if "text" in heard[0]:
            for exam, urgency in [(elsewhere, "need"), *[(hall.exam.pk, "routine")] * 20]:
                await get_channel_layer().group_send(BOARDS, {"type": "board", "exam": exam, "urgency": urgency})
            heard.append(await socket.receive_output(60))
            await in_thread(tell_boards, hall.exam.pk, Urgency.NEED)
            heard.append(await socket.receive_output(60))
            assert await socket.receive_nothing(1.2)
        await socket.disconnect(timeout=60)
        return [json.loads(message["text"])["urgent"] if "text" in message else message["code"] for message in heard]

    assert in_a_web_process(lambda: heard_from("https://elsewhere.example.org")) == [4401]
    assert in_a_web_process(lambda: heard_from(settings.SAMEFACE_URL)) == [False, False, True]


def names_on(client, **query):
    return [row.attempt.person.name for row in client.get(reverse("teaching:boards"), query).context["rows"]]


def test_one_board_holds_what_is_running_in_every_course_and_narrows_by_exam_or_group(hall):
    first, second = hall.exam, an_exam(a_course(hall.exam.course.platform))
    an_attempt(first)  # hours ago
    for exam, name, group in [(first, "Ann", "1"), (first, "Ben", "2"), (second, "Cy", "7"), (an_exam(), "Di", "1")]:
        hall.exam = exam
        set_groups(exam.course, {hall.arrive(person=a_person(exam.course, name=name)).person_id: [group]})
    for course, group in [(first.course, "1"), (second.course, "7")]:
        course.group_names.create(group=group, name="Hall A")
    assert sorted(names_on(hall.client)) == ["Ann", "Ben", "Cy"]
    assert names_on(hall.client, exam=second.pk) == ["Cy"]
    assert sorted(names_on(hall.client, group="Hall A")) == ["Ann", "Cy"]
    assert names_on(hall.client, group="2", show="waiting") == ["Ben"]
    assert names_on(hall.client, group="Hall Z") == []
    assert hall.client.get(reverse("teaching:boards-rows"), {"group": "Hall A"}).context["tally"]["waiting"] == 2
    assert hall.client.get(reverse("teaching:boards"), {"exam": hall.exam.pk}).status_code == 404

    tutor = a_person(first.course, Role.ASSISTANT)
    note_staff(first.course, tutor, Role.ASSISTANT, GroupLimit(["2"]))
    client = signed_in(tutor, first.course, Role.ASSISTANT)
    assert (names_on(client), "Hall A" in client.get(reverse("teaching:boards")).text) == (["Ben"], False)


def test_a_swap_shows_as_it_happens_and_only_to_those_who_may_see_that_result(sitter):
    course = sitter.exam.course
    teaching_elsewhere = a_person(other := a_course(course.platform), Role.INSTRUCTOR, Grant.Kind.INVIGILATOR)
    limited = a_person(course, Role.ASSISTANT, Grant.Kind.INVIGILATOR)
    note_staff(course, limited, Role.ASSISTANT, GroupLimit(["another"]))
    sitter.person.grants.create(kind=Grant.Kind.OFFICER)
    instructor = signed_in(sitter.instructor, course, Role.INSTRUCTOR)
    others = [
        signed_in(a_person(course, None, Grant.Kind.INVIGILATOR)),
        signed_in(teaching_elsewhere, other, Role.INSTRUCTOR),
        signed_in(limited, course, Role.ASSISTANT),
        signed_in(sitter.person),
    ]

    def seen_by(client):
        page = client.get(reverse("teaching:boards"))
        assert len(page.context["rows"]) == 1
        words = [it for it in ("Different person", "Happening now", "Over since") if it in page.text]
        return words, page.context["wanted"], page.context["tally"]["incident"]

    sitter.gets_in().sits(3).sits(15, STAND_IN)
    assert seen_by(instructor) == (["Different person", "Happening now"], 1, 1)
    assert [seen_by(client) for client in others] == [([], 0, 0)] * 4
    sitter.sits(SILENT_SECONDS + 3)
    assert seen_by(instructor) == (["Different person", "Over since"], 0, 1)
