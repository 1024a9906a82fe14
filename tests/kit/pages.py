"""A student's page with no browser: its token, and its socket in this process."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from unittest import mock

from channels.testing import WebsocketCommunicator
from django.urls import reverse

from proctoring.attempts.arrivals import remember_arrival, socket_token
from proctoring.live import process, threads
from sameface.asgi import application
from tests.kit.rows import signed_in


def in_a_web_process(work):
    """On one thread, since SQLite in memory refuses a second writer. `work` reaches it through `in_thread`."""

    async def run():
        async with process.running():
            return await work()

    with ThreadPoolExecutor(1) as one, mock.patch.object(threads, "_threads", one):
        return asyncio.run(run())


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

    def asks(self, text):
        return self.client.post(self.url("help"), {"token": self.token, "text": text})

    def polls(self, **fields):
        """As where the socket is blocked."""
        return self.client.post(self.url("without-socket"), {"token": self.token, **fields}).json()

    def sends(self, jpeg):
        return self.client.post(self.url("snapshot"), jpeg, "image/jpeg", headers={"Sameface-Token": self.token})

    @asynccontextmanager
    async def line(self):
        """Inside `in_a_web_process`. It has been told its stage."""
        line = Line(application, f"/sockets{self.url('sit')}")
        await line.connect(60)
        await line.say("hello", token=self.token)
        await line.hear("stage")
        yield line
        await line.disconnect(timeout=60)
