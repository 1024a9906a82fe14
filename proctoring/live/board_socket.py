"""The board's socket says only that something has changed. The page then asks what, under the visitor's rights."""

import asyncio
from typing import Any

from channels.layers import DEFAULT_CHANNEL_LAYER
from django.conf import settings

from proctoring import access
from proctoring.attempts.arrivals import session_for
from proctoring.live.messages import Close
from proctoring.live.socket import CameraSocket
from proctoring.live.threads import in_thread
from proctoring.people.visitors import Right, visitor_in
from proctoring.workflows.notifications import group_of

QUIET_SECONDS = 2
"""However many students arrive at once, a board is drawn no more often than this."""


class BoardSocket(CameraSocket):
    channel_layer_alias = DEFAULT_CHANNEL_LAYER

    async def connect(self) -> None:
        await super().connect()
        self.exam_id, self._changed = self.scope["url_route"]["kwargs"]["exam_id"], asyncio.Event()
        if dict(self.scope["headers"]).get(b"origin") != settings.SAMEFACE_URL.encode():
            await self.shut(Close.BAD_TOKEN)

    async def greet(self, token: str) -> bool:
        if not await in_thread(_may_watch, token, self.exam_id):
            return False
        await self.channel_layer.group_add(group_of(self.exam_id), self.channel_name)
        self.spawn(self._tell())
        return True

    async def disconnect(self, code: int) -> None:
        await super().disconnect(code)
        await self.channel_layer.group_discard(group_of(self.exam_id), self.channel_name)

    async def receive_bytes(self, data: bytes) -> None:
        await self.shut(Close.BAD_MESSAGE)

    async def board_changed(self, message: dict[str, Any]) -> None:
        self._changed.set()

    async def _tell(self) -> None:
        while True:
            self._changed.clear()
            await self.say("changed")
            await asyncio.sleep(QUIET_SECONDS)
            await self._changed.wait()


def _may_watch(token: str, exam_id: int) -> bool:
    session = session_for(token, group_of(exam_id))
    if session is None:
        return False
    return access.exams(visitor_in(session), Right.ADMIT).filter(pk=exam_id).exists()
