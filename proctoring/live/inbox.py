"""Receives a web process's messages from the channel layer.

Sockets have no channel of their own, so losing Redis drops no socket.
"""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from channels.layers import get_channel_layer

from proctoring.live.envelopes import unpack
from proctoring.workflows.notifications import BOARDS, WEB_PROCESSES, Urgency


class Inbox:
    def __init__(self, channel: str) -> None:
        self.channel = channel
        self.listeners: defaultdict[str, set[Callable[[], None]]] = defaultdict(set)
        """By attempt id."""
        self.boards: set[Callable[[int, Urgency], None]] = set()
        """Each hears which exam has changed, and how urgent that is."""
        self.written = asyncio.Event()
        """Set when there may be new messages for students."""
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()

    async def join(self) -> None:
        """Repeated, because membership expires, and goes when Redis restarts."""
        layer = get_channel_layer()
        await layer.group_add(WEB_PROCESSES, self.channel)
        await (layer.group_add if self.boards else layer.group_discard)(BOARDS, self.channel)

    async def listen(self) -> None:
        while True:
            message = await get_channel_layer().receive(self.channel)
            if message["type"] == "changed":
                for listener in list(self.listeners.get(message["attempt"], ())):
                    listener()
            elif message["type"] == "board":
                for board in self.boards:
                    board(message["exam"], Urgency(message["urgency"]))
            elif message["type"] == "written":
                self.written.set()
            elif (waiting := self._answers.get(message["number"])) and not waiting.done():
                waiting.set_result(unpack(message["body"]))

    def stop_telling(self, attempt_id: str, listener: Callable[[], None]) -> None:
        self.listeners[attempt_id].discard(listener)
        if not self.listeners[attempt_id]:
            del self.listeners[attempt_id]

    def expect(self) -> tuple[int, asyncio.Future[Any]]:
        number, answer = next(self._numbers), asyncio.get_running_loop().create_future()
        self._answers[number] = answer
        answer.add_done_callback(lambda _: self._answers.pop(number))
        return number, answer
