"""The board's socket says only that something has changed. The page then asks what, under the visitor's rights."""

import asyncio

from django.conf import settings

from proctoring import access
from proctoring.attempts.arrivals import session_for
from proctoring.live import process
from proctoring.live.messages import Close
from proctoring.live.socket import CameraSocket
from proctoring.live.threads import in_thread
from proctoring.people.visitors import Right, visitor_in
from proctoring.workflows.notifications import BOARDS

QUIET_SECONDS = 2
"""However many students arrive at once, a board is drawn no more often than this."""
DRAWS_A_SECOND = 1
"""For all of a process's boards together, whose pages share its time with the students' frames."""
URGENT_SHARE = 0.25
"""News of somebody who needs staff is held back for only this share of the time."""


class BoardSocket(CameraSocket):
    async def connect(self) -> None:
        await super().connect()
        self._changed = {False: asyncio.Event(), True: asyncio.Event()}
        if dict(self.scope["headers"]).get(b"origin") != settings.SAMEFACE_URL.encode():
            await self.shut(Close.BAD_TOKEN)

    async def greet(self, token: str) -> bool:
        exams = await in_thread(_exams_to_watch, token, **self.scope["url_route"]["kwargs"])
        if exams is None:
            return False
        self._exams = exams
        process.current.inbox.boards.add(self._hear)
        await process.current.inbox.join()
        self._changed[False].set()
        for urgent in self._changed:
            self.spawn(self._tell(urgent))
        return True

    async def disconnect(self, code: int) -> None:
        if hasattr(self, "_exams"):
            process.current.inbox.boards.discard(self._hear)
        await super().disconnect(code)

    async def receive_bytes(self, data: bytes) -> None:
        await self.shut(Close.BAD_MESSAGE)

    def _hear(self, exam_id: int, urgent: bool) -> None:
        if exam_id in self._exams:
            self._changed[urgent].set()

    async def _tell(self, urgent: bool) -> None:
        while await self._changed[urgent].wait():
            self._changed[urgent].clear()
            await self.say("changed", urgent=urgent)
            quiet = max(QUIET_SECONDS, len(process.current.inbox.boards) / DRAWS_A_SECOND)
            await asyncio.sleep(quiet * URGENT_SHARE if urgent else quiet)


def _exams_to_watch(token: str, exam_id: int | None = None) -> set[int] | None:
    """None if the visitor may not."""
    session = session_for(token, BOARDS)
    if session is None or not (visitor := visitor_in(session)).has(Right.ADMIT):
        return None
    exams = access.exams(visitor, Right.ADMIT).values_list("pk", flat=True)
    return set(exams) if exam_id is None else set(exams.filter(pk=exam_id)) or None
