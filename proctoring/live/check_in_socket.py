"""The phone's socket."""

from proctoring.attempts.arrivals import arrival_in, session_for
from proctoring.attempts.models import Check
from proctoring.live.capturing import Capturing
from proctoring.live.messages import Close
from proctoring.live.socket import CameraSocket
from proctoring.live.threads import in_thread
from proctoring.people.visitors import visitor_in
from proctoring.rooms.models import Meeting
from proctoring.rooms.scans import Scan, may_check_in
from proctoring.workflows.check_ins import CheckIn
from proctoring.workflows.stages import Stage


class CheckInConsumer(CameraSocket):
    check_in: CheckIn
    _try: tuple[bool, Capturing] | None = None

    async def greet(self, token: str) -> bool:
        check_in = await in_thread(_check_in_for, token, Scan(**self.scope["url_route"]["kwargs"]))
        if check_in is None:
            return False
        self.check_in = check_in
        await self._say_stage()
        return True

    async def on_consent(self, given: bool, notice: int) -> None:
        if await in_thread(self.check_in.answer, notice, given):
            await self._say_stage()
        else:
            await self.shut(Close.BAD_TOKEN)

    async def on_begin(self, flash: bool) -> None:
        """With no flash, which a lit hall would hide."""
        if self._try:
            return
        if place := await in_thread(self.check_in.begin):
            capturing = Capturing(self, place.enrolment_id, place.allowances, flash=False)
            self._try = place.stage is Stage.ENROL, capturing
            self.spawn(capturing.begin())
        else:
            await self._say_stage()

    async def on_no_camera(self) -> None:
        self._try = None

    async def on_frame(self, jpeg: bytes) -> None:
        if self._try:
            enrolling, capturing = self._try
            if captured := await capturing.take(jpeg):
                self._try = None
                await self._say_stage(await in_thread(self.check_in.finish, enrolling, captured))

    async def _say_stage(self, tried: Check | None = None) -> None:
        stage, _ = await in_thread(self.check_in.stand)
        outcome = tried and {"passed": tried.passed, "why": tried.refusal_sentence}
        await self.say("stage", stage=stage, tried=outcome)


def _check_in_for(token: str, scan: Scan) -> CheckIn | None:
    """The token is for this path, so it vouches for the scan too."""
    session = session_for(token, scan.socket)
    meeting = Meeting.objects.filter(pk=scan.meeting_id).first()
    if session is None or meeting is None or not may_check_in(visitor_in(session), meeting):
        return None
    arrival = arrival_in(session, None)
    return CheckIn(meeting, scan, arrival) if arrival else None
