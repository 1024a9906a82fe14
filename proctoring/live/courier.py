"""Brings messages to the students of one web process, in a few queries however many they are."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from uuid import UUID

from proctoring.attempts.models import Attempt
from proctoring.live.socket import CameraSocket
from proctoring.live.threads import in_thread
from proctoring.workflows.messaging import News, conversations, latest_news

LOOK_SECONDS = 5
"""In case word of a message was lost."""


class Courier:
    def __init__(self, written: asyncio.Event) -> None:
        self._written = written
        self._sockets: dict[CameraSocket, Attempt] = {}
        self._known: set[News] = set()

    async def add(self, socket: CameraSocket, attempt: Attempt) -> None:
        self._sockets[socket] = attempt
        await self._deliver({attempt.pk: [socket]})

    def remove(self, socket: CameraSocket) -> None:
        self._sockets.pop(socket, None)

    async def tick(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._written.wait(), LOOK_SECONDS)
        self._written.clear()
        news = await in_thread(latest_news) if self._sockets else set()
        if addressed := {it.to for it in news - self._known}:
            due = defaultdict(list)
            for socket, attempt in self._sockets.items():
                if attempt.pk in addressed or attempt.exam_id in addressed:
                    due[attempt.pk].append(socket)
            await self._deliver(due)
        self._known = news

    async def _deliver(self, sockets: dict[UUID, list[CameraSocket]]) -> None:
        for attempt_id, messages in (await in_thread(conversations, list(sockets))).items():
            for socket in sockets[attempt_id]:
                if socket.open:  # beside the others, since a slow line makes its sender wait
                    socket.spawn(socket.say("messages", messages=messages))
