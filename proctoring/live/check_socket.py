"""Takes a student through consent, enrolment and the check: in practice, on a phone, and before a quiz."""

import asyncio
from typing import Any
from uuid import UUID

from proctoring.attempts.arrivals import arrival_in, session_for
from proctoring.attempts.models import Check
from proctoring.attempts.rules import RULES
from proctoring.enrolment.models import Wording
from proctoring.live.capturing import Capturing
from proctoring.live.shares import Share, share_of
from proctoring.live.socket import CameraSocket
from proctoring.live.stage_message import stage_message, waiting_rule
from proctoring.live.threads import in_thread
from proctoring.people.visitors import visitor_in
from proctoring.recognition.pipeline.capture import Purpose
from proctoring.rooms.models import Meeting
from proctoring.rooms.scans import Scan, may_check_in
from proctoring.workflows.check_ins import CheckIn
from proctoring.workflows.consent import answer_notice
from proctoring.workflows.stages import CheckFlow, EntryState, Stage, note_kept_waiting


class CheckSocket(CameraSocket):
    flow: CheckFlow
    share: Share
    place: EntryState | None = None
    _try: tuple[Check, Capturing] | None = None

    async def greet(self, token: str) -> bool:
        if flow := await in_thread(_flow_for, token, **self.scope["url_route"]["kwargs"]):
            self.flow, self.share, self._moving = flow, share_of(flow.arrival.person_id), asyncio.Lock()
            await self.share.join(self, is_exam=not flow.is_practice)
            await self.move(always_say=True)
        return flow is not None

    async def disconnect(self, code: int) -> None:
        if hasattr(self, "share"):
            self.share.leave(self)
        await super().disconnect(code)

    async def on_consent(self, given: bool, notice: int) -> None:
        if self.place and self.place.stage in {Stage.CONSENT, Stage.STAFF}:
            await in_thread(_answer, self.place, notice, given)
        await self.move(always_say=True)

    async def on_begin(self, flash: bool) -> None:
        if not self._try and (place := await self.move()).may_try:
            purpose = Purpose.CHECK if place.enrolment_id else Purpose.ENROL
            check, practising = await in_thread(self.flow.begin, place), self.flow.is_practice
            capturing = Capturing(self, self.share, purpose, place.enrolment_id, place.allowances, flash, practising)
            self._try = check, capturing
            if place.attempt:
                self.spawn(self._offer_way_on(check, capturing))

    async def _offer_way_on(self, check: Check, capturing: Capturing) -> None:
        """To a student whom we keep waiting, who keeps their place meanwhile."""
        while self._try == (check, capturing):
            if (left := RULES.kept_waiting_seconds - capturing.seconds_kept_waiting) <= 0:
                await in_thread(note_kept_waiting, check)
                await self.kept_waiting()
                return
            await asyncio.sleep(max(left, 1))

    async def kept_waiting(self) -> None:
        await self.say("kept_waiting")

    async def on_no_camera(self) -> None:
        self._drop_try()

    def _drop_try(self) -> None:
        if self._try:
            self._try[1].stop()
        self._try = None

    async def on_frame(self, jpeg: bytes) -> None:
        if self._try:
            check, capturing = self._try
            if captured := await capturing.take(jpeg):
                self._try = None
                await in_thread(self.flow.finish, check, captured)
                await self.move(always_say=True, tried=check)

    async def move(self, always_say: bool = False, tried: Check | None = None) -> EntryState:
        """Looks up where the student stands, and tells the browser if that is news."""
        async with self._moving:
            was = self.place
            self.place = place = await in_thread(self.flow.locate)
            if was is None:  # and so the same as the page's, even if it is changed in another tab
                self.reader = place.person.reader()
            if always_say or was is None or _standing(was) != _standing(place):
                self._drop_try()
                await self.enter(place, was)
                if self.open:
                    await self.say(
                        "stage", **await in_thread(stage_message, self.flow.arrival, place, tried, self.just_heard)
                    )
            elif waiting_rule(was) != waiting_rule(place):
                await self.say("rule", **waiting_rule(place))  # and a try that is under way goes on
            return place

    async def enter(self, place: EntryState, was: EntryState | None) -> None:
        """Called before the browser is told its stage."""

    @property
    def just_heard(self) -> bool:
        """Whether a sitting's frames are arriving on this socket."""
        return False


def _standing(place: EntryState) -> tuple[object, ...]:
    """An accommodation may reach a student who has declined, and change only why they have no check."""
    return place.stage, place.sitting, place.stage is Stage.STAFF and place.way_on


def _flow_for(token: str, attempt_id: UUID | None = None, **scanned: Any) -> CheckFlow | None:
    """A token is for one path, so a phone's vouches for the scan that its path names."""
    scan = Scan(**scanned) if scanned else None
    session = session_for(token, scan.socket if scan else attempt_id)
    if session is None or (arrival := arrival_in(session, attempt_id)) is None:
        return None
    if scan is None:
        return CheckFlow(arrival)
    meeting = Meeting.objects.filter(pk=scan.meeting_id).first()
    return CheckIn(arrival, meeting, scan) if meeting and may_check_in(visitor_in(session), meeting) else None


def _answer(place: EntryState, wording_id: int, given: bool) -> None:
    """The answer is to the words that the student read, even if a newer notice has appeared since."""
    theirs = Wording.objects.filter(notice__platform=place.person.platform_id).select_related("notice")
    if wording := theirs.filter(pk=wording_id).first():
        answer_notice(place.person, wording.notice, given, wording)
