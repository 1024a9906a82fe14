"""One socket's share of a sitting: gives each frame its second, hands it on, and passes the advice back."""

import time
from functools import partial

from proctoring.attempts.models import Allowance, Sitting
from proctoring.attempts.rules import RULES
from proctoring.attempts.wording import advice_text
from proctoring.live import metrics, process
from proctoring.live.catching_up import CatchingUp
from proctoring.live.check_socket import CheckSocket
from proctoring.live.frame_clock import FrameClock, SteadyTime
from proctoring.live.frames import Frame, FrameVerdict
from proctoring.live.recent_frames import RecentFrames
from proctoring.live.second_looking import SecondLooking
from proctoring.live.threads import in_thread
from proctoring.recognition.judging.verdicts import Advice
from proctoring.workflows.second_looks import second_look_due

FOLLOW_SECONDS = 5
NEEDLESS_ADVICE = {
    Advice.NO_FACE.value: Allowance.BREAKS,
    Advice.SEVERAL_FACES.value: Allowance.COMPANY,
    Advice.UNCOVER_FACE.value: Allowance.COVERED_FACE,
}
"""Nobody is told to stop doing what they are allowed."""


class Watching:
    def __init__(self, socket: CheckSocket, sitting: Sitting) -> None:
        self._socket, self.sitting = socket, sitting
        self._attempt_id = str(sitting.attempt_id)
        self._taken_at, self._follow_at, self._undecided = 0.0, 0.0, False
        self._recent_frames = RecentFrames()
        self._asked: int | None = None
        self.closed = False
        self.looking = SecondLooking(socket, sitting)
        self.time, self.clock = SteadyTime(), FrameClock()
        self.catching_up = CatchingUp(socket, sitting, self.time)
        process.current.batcher.pace.students += 1

    def stop(self) -> None:
        self.looking.stop()
        process.current.batcher.pace.students -= 1

    def take_blame(self) -> None:
        if self.clock.last:
            process.current.recorder.take_blame({self.sitting.pk: self.clock.last + 1})

    @property
    def just_heard(self) -> bool:
        return self.time.now() - (self.clock.last or 0) < RULES.lease_silence_seconds

    @property
    def quiet_seconds(self) -> float:
        return time.monotonic() - self._taken_at

    async def take(self, jpeg: bytes) -> None:
        self._taken_at = time.monotonic()
        if (slot := self.clock.place(self.time.now())) is None:
            return
        if slot.late:
            self.catching_up.add(slot.second, jpeg)
            return
        frame = Frame(self.sitting.pk, self._attempt_id, slot.second, jpeg, self.clock.heard_since)
        self._recent_frames.add(frame)
        self._note_heard()
        await process.current.batcher.submit(frame, partial(self._judged, self._socket.received, time.monotonic()))

    async def _judged(self, number: int, arrived: float, frame: Frame, verdict: FrameVerdict | None) -> None:
        """The student is given advice, and never the outcome: it would alarm the honest and coach the rest."""
        if verdict is None or verdict.closed or verdict.judged_to:
            self.closed = verdict is not None and verdict.closed
            await self._say_status(number, judged=False, advice="", slow=verdict is None)
            if verdict and verdict.judged_to:
                self.time.now(at_least=verdict.judged_to - 1)
                if time.monotonic() > self._follow_at:
                    self._follow_at = time.monotonic() + FOLLOW_SECONDS
                    self._socket.spawn(self._follow_other_tab())
        elif verdict.unreadable:
            await self._socket.refuse("The frame does not decode.")
        else:
            metrics.VERDICT_DELAY.observe(time.monotonic() - arrived)
            for kept in self._recent_frames.frames_to_keep(frame, verdict):
                self._socket.spawn(in_thread(kept.frame.keep, kept.moment, verdict.orientation, kept.incident_id))
            allowed = self._socket.place.allowances if self._socket.place else ()
            advice = "" if NEEDLESS_ADVICE.get(verdict.advice) in allowed else advice_text(verdict.advice)
            black, self._undecided = verdict.advice == Advice.NO_PICTURE, verdict.undecided
            await self._say_status(number, judged=True, advice=advice, full_size=verdict.full_size, black=black)
            self._note_asked(verdict.asked)

    async def _say_status(self, number: int, **fields: object) -> None:
        every = 1 if self._undecided else process.current.batcher.pace.next_wait()
        self.clock.allow_wait(every)
        self._note_heard()
        await self._socket.say("status", frame=number, every=every, **fields)

    def _note_heard(self) -> None:
        """With the wait that we asked for, which is ours even if the attempt or the connection ends in it."""
        process.current.recorder.note(self.sitting.pk, self.clock.heard_since, self.clock.next_due)

    async def _follow_other_tab(self) -> None:
        """The tab whose frames are judged may be the one that is out of sight."""
        look = await in_thread(second_look_due, self.sitting)
        self._note_asked(look.asked if look else None)

    def _note_asked(self, asked: int | None) -> None:
        if asked != self._asked:
            self._asked = asked
            self._socket.spawn(self.looking.offer())
