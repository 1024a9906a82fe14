"""What a student's browser does on the socket, as `static/js/sitting/` does it."""

import asyncio
import itertools
import json
import random
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from sameface.loadtest.platform import Ticket

LEASE_SECONDS = 20
OVERHEAD_BYTES = 8
"""A WebSocket frame's header and mask."""


@dataclass(slots=True)
class Sent:
    at: float
    size: int
    verdict_seconds: float | None = None


class Student:
    def __init__(self, subject: str, ticket: Ticket, frames: Iterator[bytes]) -> None:
        self.subject, self.ticket, self.frames = subject, ticket, frames
        self.poser: Callable[[str], bytes] | None = None
        """Gives the frame that answers a prompt, for a student whose check is not seeded."""
        self.sent: list[Sent] = []
        self.sitting = asyncio.Event()
        self.online = True
        self.queue_places: list[int] = []
        self.failed_checks = self.leases = self.connections = 0
        self._socket: ClientConnection | None = None
        self._numbered: dict[int, Sent] = {}
        self._count, self._every, self._rested = 0, 1, 0
        self._kept: deque[tuple[float, bytes]] = deque(maxlen=120)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._stay_connected())
            await self.sitting.wait()
            await self._film()

    async def go_offline(self, seconds: float) -> None:
        self.online, socket, self._socket = False, self._socket, None
        if socket:
            socket.transport.abort()
        await asyncio.sleep(seconds)
        self.online = True

    async def _stay_connected(self) -> None:
        while True:
            if self.online:
                with suppress(OSError, WebSocketException):
                    async with connect(self.ticket.socket, compression=None, proxy=None, open_timeout=60) as socket:
                        await socket.send(json.dumps({"type": "hello", "token": self.ticket.token}))
                        self._numbered, self._count, self.connections = {}, 0, self.connections + 1
                        async for text in socket:
                            await self._hear(socket, json.loads(text))
            self._socket = None
            await asyncio.sleep(random.uniform(0.5, 2))

    async def _hear(self, socket: ClientConnection, message: dict[str, Any]) -> None:
        match message:
            case {"type": "status", "frame": number, "judged": judged, "every": every}:
                self._every = every
                if (sent := self._numbered.pop(number, None)) and judged:
                    sent.verdict_seconds = time.monotonic() - sent.at
            case {"type": "lease"}:
                self.leases += 1
            case {"type": "stage", "stage": "sitting"}:
                self._socket, self._every = socket, 1
                self.sitting.set()
            case {"type": "stage", "stage": "check"} if self.poser:
                self.failed_checks += message["tried"] is not None
                reply = (
                    {"type": "go_on", "without_camera": False}
                    if message["way_on"]
                    else {"type": "begin", "flash": False}
                )
                await socket.send(json.dumps(reply))
            case {"type": "queue", "place": place}:
                self.queue_places.append(place)
            case {"type": "prompt", "prompt": prompt} if self.poser:
                await asyncio.sleep(0.2)
                await self._send_bytes(socket, self.poser(prompt))

    async def _film(self) -> None:
        start = time.monotonic() + random.random()
        for tick in itertools.count(random.randrange(LEASE_SECONDS)):
            await asyncio.sleep(start - time.monotonic())
            start += 1
            jpeg, socket, self._rested = next(self.frames), self._socket, self._rested + 1
            with suppress(WebSocketException):
                if socket is None or self._rested >= self._every:
                    await self._send_frame(socket, jpeg)
                if socket and tick % LEASE_SECONDS == 0:
                    await socket.send(lease := '{"type":"lease"}')
                    self.sent[-1].size += len(lease) + OVERHEAD_BYTES

    async def _send_frame(self, socket: ClientConnection | None, jpeg: bytes) -> None:
        self._rested = 0
        self.sent.append(sent := Sent(time.monotonic(), len(jpeg) + OVERHEAD_BYTES))
        if socket is None:
            self._kept.append((sent.at, jpeg))
            return
        self._numbered[self._count + 1] = sent
        await self._send_bytes(socket, jpeg)
        for _ in range(min(10, len(self._kept))):
            at, late = self._kept.popleft()
            await self._send_bytes(socket, b"L" + bytes([min(255, round(sent.at - at))]) + late)

    async def _send_bytes(self, socket: ClientConnection, data: bytes) -> None:
        self._count += 1
        await socket.send(data)
