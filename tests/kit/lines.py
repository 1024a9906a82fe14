"""A student's socket, one message at a time."""

import itertools
import json
import time
from contextlib import contextmanager

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests import needs
from tests.kit.posing import Poser

_numbers = itertools.count()


def poser(person="01", series=2):
    return Poser(needs.shared_faces() / "pointing04" / person, next(_numbers), series)


class Line:
    def __init__(self, socket):
        self.socket = socket

    def say(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def hear(self, *kinds):
        while (message := json.loads(self.socket.recv(120)))["type"] not in kinds:
            pass
        return message

    def close_code(self):
        with pytest.raises(ConnectionClosed) as closed:
            self.hear()
        return closed.value.rcvd.code, closed.value.rcvd.reason

    def is_judged(self, camera):
        """A second that an earlier socket has claimed is not judged again, so the first frames may not be."""
        for _ in range(4):
            time.sleep(1)
            self.socket.send(next(camera))
            if self.hear("status")["judged"]:
                return True
        return False

    def capture(self, camera):
        self.say("begin", flash=False)
        while (message := self.hear("prompt", "stage"))["type"] == "prompt":
            time.sleep(0.11)
            self.socket.send(camera(message["prompt"]))
        return message


@contextmanager
def line_to(ticket, token=None):
    with connect(ticket.socket, proxy=None, open_timeout=120) as socket:
        line = Line(socket)
        line.say("hello", token=ticket.token if token is None else token)
        yield line


def get_in(line, ticket):
    assert line.hear("stage")["stage"] == "consent"
    line.say("consent", given=True, notice=ticket.notice)
    assert line.hear("stage")["stage"] == "enrol"
    assert line.capture(poser(series=1))["stage"] == "sitting"
