"""A student's page with no browser: its token, and its socket in this process."""

from contextlib import asynccontextmanager

from channels.testing import WebsocketCommunicator
from django.urls import reverse

from proctoring.attempts.arrivals import remember_arrival, socket_token
from sameface.asgi import application
from tests.kit.rows import signed_in


class Line(WebsocketCommunicator):
    async def say(self, kind, **fields):
        await self.send_json_to({"type": kind, **fields})

    async def hear(self, kind):
        while (message := await self.receive_json_from(60))["type"] != kind:
            pass
        return message


class Page:
    def __init__(self, attempt):
        self.attempt, self.client = attempt, signed_in(attempt.person)
        session = self.client.session
        remember_arrival(session, attempt, "standard", "", {})
        session.save()
        self.device, self.token = session["device"], socket_token(session, attempt.pk)

    def url(self, name):
        return reverse(f"student:{name}", args=[self.attempt.pk])

    @asynccontextmanager
    async def line(self):
        """Inside `process.running()`. It has been told its stage."""
        line = Line(application, f"/sockets{self.url('sit')}")
        await line.connect(60)
        await line.say("hello", token=self.token)
        await line.hear("stage")
        yield line
        await line.disconnect(timeout=60)
