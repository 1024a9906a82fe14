"""The student's socket, from consent to the end of the attempt."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import DatabaseError

from proctoring.attempts.arrivals import Arrival, arrival_in, session_for
from proctoring.attempts.gates import gate_of
from proctoring.attempts.models import Allowance, Basis, Browser, Check, Sitting
from proctoring.live import catching_up, process
from proctoring.live.capturing import Capturing
from proctoring.live.messages import Close, Rate
from proctoring.live.socket import CameraSocket
from proctoring.live.threads import in_thread
from proctoring.live.watching import Watching
from proctoring.workflows.browsers import note_browser, note_gone
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.sittings import excuse_lost_camera, is_leasable
from proctoring.workflows.stages import EntryState, Stage, begin_try, finish_try, go_on, locate


class SittingConsumer(CameraSocket):
    arrival: Arrival
    place: EntryState | None = None
    _try: tuple[Check, Capturing] | None = None
    _watching: Watching | None = None
    _browser: Browser | None = None

    async def greet(self, token: str) -> bool:
        arrival = await in_thread(_arrival_for, token, self.scope["url_route"]["kwargs"].get("attempt_id"))
        if arrival is None:
            return False
        self.arrival, self._moving = arrival, asyncio.Lock()
        process.current.inbox.listeners[str(arrival.attempt_id)].add(self._changed)
        await self._move(always_say=True)
        return True

    async def disconnect(self, code: int) -> None:
        if hasattr(self, "arrival"):
            process.current.inbox.stop_telling(str(self.arrival.attempt_id), self._changed)
        self._watch(None)
        await super().disconnect(code)
        if (browser := self._browser) and self._count_as(None):
            with suppress(DatabaseError):  # it is taken to have gone a little later anyway
                await in_thread(note_gone, browser)

    async def receive_bytes(self, data: bytes) -> None:
        if self._watching and data.startswith(catching_up.PREFIX):
            await self._watching.catching_up.take(data)
        elif self._watching and self._watching.clock.expects_burst(time.time()):
            if await self.is_frame(data):
                await self.on_frame(data)
        else:
            await super().receive_bytes(data)

    async def on_consent(self, given: bool, notice: int) -> None:
        if self.place and self.place.stage in {Stage.CONSENT, Stage.STAFF}:
            await in_thread(_answer, self.place, notice, given)
        await self._move(always_say=True)

    async def on_begin(self, flash: bool) -> None:
        if self._try:
            return
        place = await self._move()
        if place.may_try:
            if place.attempt:  # The camera works, whatever it did before.
                await in_thread(note_browser, place.attempt, self.arrival, place.way_on)
            capturing = Capturing(self, place.enrolment_id, place.allowances, flash)
            self._try = await in_thread(begin_try, place), capturing
            self.spawn(capturing.begin())

    async def on_no_camera(self) -> None:
        self._try = None
        if self.place and self.place.attempt:
            await in_thread(note_browser, self.place.attempt, self.arrival, Basis.NO_CAMERA)

    async def on_go_on(self, without_camera: bool) -> None:
        if self._watching:
            await process.current.recorder.save()
            await in_thread(excuse_lost_camera, self._watching.sitting)
        else:
            await in_thread(go_on, self.arrival, without_camera)
        await self._move(always_say=True)

    async def on_lease(self) -> None:
        try:
            lease = await in_thread(self._lease)
        except DatabaseError:
            return  # The LMS will ask us itself, get no answer, and let the student go on.
        if lease:
            await self.say("lease", lease=lease)
        elif lease is None:
            await self._move()

    async def on_frame(self, jpeg: bytes) -> None:
        if self._watching:
            await self._watching.take(jpeg)
            if self._watching and self._watching.closed:
                await self._move()
        elif self._try:
            check, capturing = self._try
            if captured := await capturing.take(jpeg):
                self._try = None
                await in_thread(finish_try, self.arrival, check, captured.gallery, captured.refusal, captured.portrait)
                await self._move(always_say=True, tried=check)

    def _changed(self) -> None:
        async def move() -> None:
            await self._move()

        self.spawn(move())

    async def _move(self, always_say: bool = False, tried: Check | None = None) -> EntryState:
        """Looks up where the student stands, and tells the browser if that is news."""
        async with self._moving:
            was = self.place
            self.place = place = await in_thread(locate, self.arrival)
            if was and was.sitting and not place.sitting and await in_thread(_was_replaced, was.sitting):
                await self.shut(Close.REPLACED)
            elif always_say or was is None or (was.stage, was.sitting) != (place.stage, place.sitting):
                self._try = None
                self._watch(place.sitting)
                if place.attempt and self.open:
                    self._count_as(await in_thread(note_browser, place.attempt, self.arrival, place.way_on))
                await self.say("stage", **await in_thread(self._describe, place, tried))
            if self._watching:
                self._watching.allowances = place.allowances
            return place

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
        self.frame_rate = Rate(2, 4) if self._watching else Rate(10, 10)

    def _describe(self, place: EntryState, tried: Check | None) -> Mapping[str, Any]:
        described: dict[str, Any] = {
            "stage": place.stage,
            "way_on": place.way_on if place.attempt or place.stage is Stage.STAFF else None,
            "may_try": place.may_try,
            "may_film": place.may_film,
            "may_flash": Allowance.NO_FLASH not in place.allowances,
            "tried": tried and {"passed": tried.passed, "enrolling": tried.enrolling, "why": tried.refusal_sentence},
        }
        if place.stage is Stage.CONSENT:
            described["notice"] = notice_in_force(place.person.platform).version
        if place.attempt and place.sitting:
            described |= {"watched": place.sitting.watched, "excused": place.sitting.excused_at is not None}
            described["admission"] = gate_of(self.arrival).admit(place.attempt, self.arrival)
            described["lease"] = self._lease()
        return described

    def _lease(self) -> str | None:
        """None if it is refused, and empty if this LMS takes none."""
        attempt = self.place.attempt if self.place and self.place.sitting else None
        just_heard = self._watching is not None and self._watching.just_heard
        if attempt is None or not is_leasable(attempt, self.arrival.lms_session, just_heard, self.arrival.device):
            return None
        return gate_of(self.arrival).lease(attempt, self.arrival) or ""


def _arrival_for(token: str, attempt_id: UUID | None) -> Arrival | None:
    session = session_for(token, attempt_id)
    return None if session is None else arrival_in(session, attempt_id)


def _answer(place: EntryState, version: int, given: bool) -> None:
    """The answer is to the notice that the student read, even if a newer one has appeared since."""
    if notice := place.person.platform.notices.filter(version=min(abs(version), 2**31 - 1)).first():
        answer_notice(place.person, notice, given)


def _was_replaced(sitting: Sitting) -> bool:
    return Sitting.objects.filter(pk=sitting.pk, closure=Sitting.Closure.REPLACED).exists()
