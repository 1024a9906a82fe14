"""The student's socket, on a real server."""

import json
import time
from contextlib import suppress

import cv2
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from lti.signing import key_set
from proctoring.recognition.vision.images import as_live_frame, encode_jpeg, read_photo
from sameface.loadtest.platform import LoadPlatform
from tests.kit.lines import Line, get_in, line_to, poser

pytestmark = pytest.mark.xdist_group("socket")


@pytest.fixture(scope="module")
def platform(embedded):
    platform = LoadPlatform(embedded.url)
    embedded.ask(f"from sameface.loadtest.seeding import register; register({key_set([platform.signer])!r})")
    return platform


@pytest.fixture(scope="module")
def sitter(platform):
    """The ticket of a student who has enrolled and passed the check."""
    ticket = platform.launch("sitter")
    with line_to(ticket) as line:
        get_in(line, ticket)
    platform.report("started", "sitter")
    return ticket


def test_a_socket_without_this_attempts_token_is_closed_by_name(platform):
    own, other = platform.launch("one"), platform.launch("another")
    for token in ("", "nonsense", "é", own.token[:-8], other.token):
        with line_to(own, token) as line:
            assert line.close_code() == (4401, "bad_token")
    with connect(own.socket, proxy=None) as socket:
        socket.send(next(poser()))
        assert Line(socket).close_code() == (4401, "bad_token")


def test_nothing_opens_the_quiz_before_the_check(platform):
    ticket = platform.launch("hasty")
    with line_to(ticket) as line:
        line.hear("stage")
        line.say("begin", flash=False)
        line.say("lease")
        line.say("consent", given=True, notice=ticket.notice)
        line.say("go_on", without_camera=False)
        heard = [line.hear("stage", "lease", "prompt") for _ in range(2)]
    assert [(message["stage"], "admission" in message) for message in heard] == [("enrol", False)] * 2
    assert platform.report("lease", "hasty", session="hasty") == {"lease": None}


def test_bad_frames_are_refused_by_name_and_the_sitting_goes_on(sitter):
    camera = poser()
    good = next(camera)
    bad = {
        good[: len(good) // 2]: "truncated|cut",
        b"\x89PNG\r\n\x1a\n" + good: "JPEG",
        good[:-2] + bytes(512 * 1024) + good[-2:]: "512",
        b"L\xff" + good: "Late frames",
    }
    with line_to(sitter) as line:
        assert line.hear("stage")["stage"] == "sitting"
        for frame, cause in bad.items():
            line.socket.send(frame)
            reason = line.hear("refused")["reason"]
            assert any(word in reason for word in cause.split("|")), reason
            time.sleep(0.5)
        assert line.is_judged(camera)


def test_a_flood_is_cut_off_and_the_student_can_come_back(sitter):
    camera = poser()
    with line_to(sitter) as line:
        line.hear("stage")
        frame = next(camera)
        with suppress(ConnectionClosed):
            for _ in range(400):
                line.socket.send(frame)
        assert line.close_code() == (4429, "flood")
    with line_to(sitter) as line:
        assert line.hear("stage")["lease"]
        assert line.is_judged(camera)


def test_an_unknown_message_closes_the_socket_by_name(sitter):
    with line_to(sitter) as line:
        line.hear("stage")
        line.say("become_clear")
        assert line.close_code() == (4400, "bad_message")


def test_a_second_device_takes_a_new_check_and_ends_the_first_sitting(platform, sitter):
    """The last to use the shared sitting, since it ends it."""
    with line_to(sitter) as first, line_to(platform.launch("sitter")) as second:
        assert (first.hear("stage")["stage"], second.hear("stage")["stage"]) == ("sitting", "check")
        assert second.capture(poser("05"))["tried"]["passed"] is False
        assert second.capture(poser())["stage"] == "sitting"
        assert first.close_code() == (4409, "replaced")


def test_a_swap_in_a_burst_after_a_stall_is_found(platform, embedded):
    with line_to(ticket := platform.launch("stalled")) as line:
        get_in(line, ticket)
        platform.report("started", "stalled")
        assert line.is_judged(poser())
        time.sleep(12)
        for camera in [poser()] * 2 + [poser("05")] * 9 + [poser()]:
            line.socket.send(next(camera))
    for _ in range(30):
        if found := embedded.ask("answer = [*Incident.objects.filter(attempt__lms_id='stalled').values_list('kind')]"):
            break
    assert found == [["different_person"]]


def test_a_break_that_is_allowed_in_mid_quiz_ends_the_advice_to_come_back(platform, embedded):
    def advice():
        time.sleep(1)
        line.socket.send(as_live_frame(np.random.default_rng().integers(90, 160, (240, 320, 3), np.uint8)))
        return line.hear("status")["advice"]

    with line_to(ticket := platform.launch("absent")) as line:
        get_in(line, ticket)
        assert "Move into the picture" in next(filter(None, (advice() for _ in range(40))))
        embedded.ask("""
            Attempt.objects.filter(person__subject="absent").update(allowances=["breaks"])
        """)
        line.say("consent", given=True, notice=ticket.notice)  # has the socket look again, as a change by staff does
        line.hear("stage")
        assert [advice(), advice()] == ["", ""]


def test_a_tab_whose_seconds_another_tab_has_is_asked_for_a_second_look_too(platform, embedded):
    with line_to(ticket := platform.launch("two-tabs")) as line:
        get_in(line, ticket)
        embedded.ask("""
            from proctoring.workflows.second_looks import note_camera
            watch = Watch.objects.get(sitting__attempt__person__subject="two-tabs")
            Watch.objects.filter(pk=watch.pk).update(start=watch.start + 600)  # as if another tab had sent those
            for name in ("Built in", "Virtual"):
                note_camera(watch.sitting, name)
        """)
        line.socket.send(next(poser()))
        assert line.hear("status")["judged"] is False
        assert json.loads(line.socket.recv(20))["type"] == "second_look"


def test_a_closed_socket_leaves_the_board_at_once(platform, embedded):
    def waiting():
        return embedded.ask("""
            from proctoring.workflows.browsers import waiting
            answer = waiting().filter(attempt__person__subject="leaver").count()
        """)

    with line_to(ticket := platform.launch("leaver")) as first:
        first.hear("stage")
        with line_to(ticket) as second_tab:
            second_tab.hear("stage")
        assert waiting() == 1
    assert embedded.ask("answer = Browser.objects.get(attempt__person__subject='leaver').connected") is False


def test_a_carer_in_view_stops_the_check_only_where_none_is_allowed(platform, embedded):
    student, carer = poser(series=1), poser("09")

    def with_a_carer(prompt):
        pictures = [read_photo(student(prompt))[:, 150:490], read_photo(carer("centre"))[:, 150:490]]
        pictures[1] = cv2.copyMakeBorder(cv2.resize(pictures[1], (300, 424)), 28, 28, 0, 0, cv2.BORDER_REPLICATE)
        return encode_jpeg(np.hstack(pictures), 640, 80)

    ticket = platform.launch("cared-for")
    with line_to(ticket) as line:
        line.say("consent", given=True, notice=ticket.notice)
        line.say("begin", flash=False)
        line.hear("prompt")
        line.socket.send(with_a_carer("centre"))
        assert "another face" in line.hear("prompt")["advice"]
    embedded.ask("Person.objects.get(subject='cared-for').accommodations.create(allowance='company')")
    with line_to(ticket) as line:
        line.hear("stage")
        assert line.capture(with_a_carer)["stage"] == "sitting"


def test_a_student_who_leaves_the_queue_is_not_prompted_later(platform):
    ticket = platform.launch("impatient")
    with line_to(ticket) as line:
        line.say("consent", given=True, notice=ticket.notice)
        for _ in range(2):
            line.say("begin", flash=False)
            line.say("no_camera")
        line.say("go_on", without_camera=True)
        while line.hear("stage")["stage"] != "sitting":
            pass
        time.sleep(1)
        line.say("lease")
        assert line.hear("prompt", "lease")["type"] == "lease"
