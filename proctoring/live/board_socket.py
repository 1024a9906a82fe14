"""The board's socket says only that something has changed. The page then asks what, under the visitor's rights."""

import asyncio
import time

from django.conf import settings

from proctoring import access
from proctoring.attempts.arrivals import session_for
from proctoring.live import process
from proctoring.live.messages import Close, Rate
from proctoring.live.socket import CameraSocket
from proctoring.live.threads import in_thread
from proctoring.people.visitors import Right, visitor_in
from proctoring.workflows.notifications import BOARDS, Urgency

QUIET_SECONDS = 2.0
"""Between routine redraws, for each board that the process has: their pages share its time with students' frames."""
PACES = {Urgency.ROUTINE: (1, 1), Urgency.NEED: (4, 1), Urgency.MESSAGE: (4, 5)}
"""How many times as often a board hears such news, and how many in a row are never held back."""


class BoardSocket(CameraSocket):
    async def connect(self) -> None:
        await super().connect()
        self._changed = {urgency: asyncio.Event() for urgency in Urgency}
        if dict(self.scope["headers"]).get(b"origin") != settings.SAMEFACE_URL.encode():
            await self.shut(Close.BAD_TOKEN)

    async def greet(self, token: str) -> bool:
        exams = await in_thread(_exams_to_watch, token, **self.scope["url_route"]["kwargs"])
        if exams is None:
            return False
        self._exams = exams
        process.current.inbox.boards.add(self._hear)
        await process.current.inbox.join()
        self._changed[Urgency.ROUTINE].set()
        for urgency in self._changed:
            self.spawn(self._tell(urgency))
        return True

    async def disconnect(self, code: int) -> None:
        if hasattr(self, "_exams"):
            process.current.inbox.boards.discard(self._hear)
        await super().disconnect(code)

    async def receive_bytes(self, data: bytes) -> None:
        await self.shut(Close.BAD_MESSAGE)

    def _hear(self, exam_id: int, urgency: Urgency) -> None:
        if exam_id in self._exams:
            self._changed[urgency].set()

    async def _tell(self, urgency: Urgency) -> None:
        oftener, burst = PACES[urgency]
        rate = Rate(0, burst)
        while await self._changed[urgency].wait():
            quiet = QUIET_SECONDS * len(process.current.inbox.boards)
            rate.per_second = oftener / quiet
            if rate.allows(time.monotonic()):
                self._changed[urgency].clear()
                await self.say("changed", urgent=urgency is not Urgency.ROUTINE, quiet=quiet)
            await asyncio.sleep(0.2)


def _exams_to_watch(token: str, exam_id: int | None = None) -> set[int] | None:
    """None if the visitor may not."""
    session = session_for(token, BOARDS)
    if session is None or not (visitor := visitor_in(session)).has(Right.ADMIT):
        return None
    exams = access.exams(visitor, Right.ADMIT).values_list("pk", flat=True)
    return set(exams) if exam_id is None else set(exams.filter(pk=exam_id)) or None
