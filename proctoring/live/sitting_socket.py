"""The student's socket during a quiz: the check, and then frames and leases until the attempt ends."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from typing import Any

from django.db import DatabaseError

from proctoring.attempts.models import Basis, Browser, Sitting
from proctoring.live import catching_up, process
from proctoring.live.check_socket import CheckSocket
from proctoring.live.leases import Asking
from proctoring.live.messages import Close, Rate
from proctoring.live.recorder import STALL_SECONDS
from proctoring.live.threads import in_thread
from proctoring.live.watching import Watching
from proctoring.workflows.browsers import note_browser, note_gone
from proctoring.workflows.second_looks import note_camera, note_shown
from proctoring.workflows.sittings import excuse_lost_camera
from proctoring.workflows.stages import EntryState, go_on


class SittingSocket(CheckSocket):
    _watching: Watching | None = None
    _catching_up: catching_up.CatchingUp | None = None
    """Outlasts its sitting, since the browser may still be sending when the student submits."""
    _browser: Browser | None = None
    _leasing: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        await super().connect()
        self._sitting_rate = Rate(2, 4)
        self._attempt_id = str(self.scope["url_route"]["kwargs"]["attempt_id"])
        process.current.inbox.listeners[self._attempt_id].add(self._changed)

    async def greet(self, token: str) -> bool:
        greeted = await super().greet(token)
        if greeted and self.place and self.place.attempt:
            await process.current.courier.add(self, self.place.attempt)
        return greeted

    async def disconnect(self, code: int) -> None:
        process.current.courier.remove(self)
        process.current.inbox.stop_telling(self._attempt_id, self._changed)
        self._watch(None)
        await super().disconnect(code)
        if (browser := self._browser) and self._count_as(None):
            with suppress(DatabaseError):  # it is taken to have gone a little later anyway
                await in_thread(note_gone, browser)

    async def dispatch(self, message: dict[str, Any]) -> None:
        began, watching = time.monotonic(), self.just_heard and self._watching
        await super().dispatch(message)
        if watching and time.monotonic() - began > STALL_SECONDS:  # and no frame was read meanwhile
            watching.take_blame()

    async def shut(self, code: Close) -> None:
        if self._watching and self.just_heard and code is Close.OUR_FAILURE:
            self._watching.take_blame()
        await super().shut(code)

    async def receive_bytes(self, data: bytes) -> None:
        if self._catching_up and data.startswith(catching_up.PREFIX):
            await self._catching_up.take(data)
        elif self._watching and self._watching.clock.expects_burst(self._watching.time.now()):
            if await self.is_frame(data):
                await self.on_frame(data)
        else:
            # Checks and second looks go in lock-step, and faster than a sitting's one frame a second.
            steady = self._watching and not self._watching.looking.under_way
            await self.take_frame(data, self._sitting_rate if steady else self.frame_rate)

    async def on_begin(self, flash: bool) -> None:
        if self._watching and self.place:
            await self._watching.looking.begin(self.place.allowances)
        else:
            await super().on_begin(flash)
            await self._note_browser()

    async def kept_waiting(self) -> None:
        await self._note_browser(Basis.SERVICE_FAILED)
        await super().kept_waiting()

    async def on_second_look_shown(self) -> None:
        if self._watching:
            await in_thread(note_shown, self._watching.sitting)

    async def on_camera(self, name: str) -> None:
        if self._watching:
            await in_thread(note_camera, self._watching.sitting, name)

    async def on_no_camera(self) -> None:
        await super().on_no_camera()
        await self._note_browser(Basis.NO_CAMERA)
        if self._watching:
            self._watching.looking.stop()
            await self._watching.looking.offer()

    async def on_go_on(self, without_camera: bool) -> None:
        if self._watching:
            await process.current.recorder.save()
            await in_thread(excuse_lost_camera, self._watching.sitting)
        else:
            await in_thread(go_on, self.flow.arrival, without_camera)
        await self.move(always_say=True)

    async def on_lease(self) -> None:
        # Beside the frames, which a slow database must not hold up.
        if self._leasing is None or self._leasing.done():
            self._leasing = self.spawn(self._renew_lease())

    async def _renew_lease(self) -> None:
        lease = None
        if self.place and self.place.sitting:
            try:
                lease = await process.current.leases.renew(Asking(self.flow.arrival, self.place, self.just_heard))
            except DatabaseError:
                return  # The LMS will ask us itself, get no answer, and let the student go on.
        if lease:
            await self.say("lease", lease=lease)
        elif lease is None:
            await self.move()

    async def on_frame(self, jpeg: bytes) -> None:
        if not (watching := self._watching):
            await super().on_frame(jpeg)
            return
        # A second look's frames come several a second, and the sitting takes one of them.
        if not watching.looking.under_way or watching.quiet_seconds >= 0.9:
            await watching.take(jpeg)
        await watching.looking.take(jpeg)
        if watching.closed:
            await self.move()

    async def enter(self, place: EntryState, was: EntryState | None) -> None:
        if was and was.sitting and not place.sitting and await in_thread(_was_replaced, was.sitting):
            await self.shut(Close.REPLACED)
        self._watch(place.sitting)
        await self._note_browser()

    @property
    def just_heard(self) -> bool:
        return self._watching is not None and self._watching.just_heard

    def _changed(self) -> None:
        if hasattr(self, "flow"):
            self.spawn(self.move())

    async def _note_browser(self, stuck: Basis | None = None) -> None:
        if self.open and self.place and (attempt := self.place.attempt):
            self._count_as(await in_thread(note_browser, attempt, self.flow.arrival, stuck or self.place.way_on))

    def _count_as(self, browser: Browser | None) -> bool:
        """Has this process keep `browser` present. True if that leaves the one before with no socket here."""
        counts, was, self._browser = process.current.recorder.browsers, self._browser, browser
        counts.update([browser.pk] if browser else [])
        counts -= Counter([was.pk] if was else [])
        return was is not None and was.pk not in counts

    def _watch(self, sitting: Sitting | None) -> None:
        if self._watching and self._watching.sitting == sitting:
            return
        if self._watching:
            self._watching.stop()
        self._watching = Watching(self, sitting) if sitting and sitting.watched and self.open else None
        self._catching_up = self._watching.catching_up if self._watching else self._catching_up


def _was_replaced(sitting: Sitting) -> bool:
    return Sitting.objects.filter(pk=sitting.pk, closure=Sitting.Closure.REPLACED).exists()
