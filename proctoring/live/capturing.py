"""One enrolment, check or second look, in lock-step with the browser: a prompt goes out, one frame comes back."""

import secrets
import time
from collections.abc import Collection

from proctoring.attempts.models import Allowance, Check
from proctoring.attempts.wording import advice_text, prompt_text
from proctoring.live import process
from proctoring.live.shares import Share
from proctoring.live.socket import CameraSocket
from proctoring.live.threads import in_thread
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.verdicts import Advice
from proctoring.recognition.pipeline.capture import Capture, Purpose, Verdict, begin_capture
from proctoring.recognition.vision.images import upright_frame
from proctoring.workflows.stages import Captured


class Capturing:
    def __init__(
        self,
        socket: CameraSocket,
        share: Share,
        purpose: Purpose,
        reference_id: int | None,
        allowances: Collection[str],
        flash: bool = False,
        practising: bool = False,
    ) -> None:
        """Joins the queue. `reference_id` is the enrolment's for a check, and the sitting's for a second look."""
        self._socket, self._share, self._reference_id = socket, share, reference_id
        self.capture = begin_capture(
            DEFAULT_POLICY,
            purpose,
            secrets.randbits(62),
            0.0,
            turns=Allowance.NO_TURNS not in allowances,
            flash=flash and Allowance.NO_FLASH not in allowances,
            covered=Allowance.COVERED_FACE in allowances,
            company=Allowance.COMPANY in allowances,
        )
        self._portrait: bytes | None = None
        # The capture's clock stands still while the server works, so that our slowness cannot fail a student.
        self._clock = 0.0
        self._prompted_at: float | None = None
        self._made_at, self._queueing = time.monotonic(), socket.spawn(self._queue(practising))

    def stop(self) -> None:
        self._queueing.cancel()

    @property
    def seconds_kept_waiting(self) -> float:
        return (self._prompted_at or time.monotonic()) - self._made_at - self._clock

    async def _queue(self, practising: bool) -> None:
        await process.current.check_queue.wait(lambda place: self._socket.say("queue", place=place), practising)
        await self._prompt(Advice(""))

    async def take(self, jpeg: bytes) -> Captured | None:
        """None until it has passed or failed."""
        if self._prompted_at is None:
            return None
        self._clock, self._prompted_at = self._clock + time.monotonic() - self._prompted_at, None
        async with self._share.one_check:
            answer = await process.current.checks.ask([self.capture.to_bytes(), self._reference_id, jpeg, self._clock])
        if answer is None:
            return Captured(None, Check.OURS, None)
        if not answer:
            self._prompted_at = time.monotonic()
            await self._socket.refuse("The frame does not decode.")
            return None
        capture, advice, verdict, refusal, gallery, is_portrait = answer
        self.capture = Capture.from_bytes(capture)
        if is_portrait:
            self._portrait = jpeg
        if verdict == Verdict.PENDING:
            await self._prompt(Advice(advice))
            return None
        passed = verdict == Verdict.PASSED
        portrait = await in_thread(upright_frame, self._portrait or jpeg, self.capture.orientation)
        return Captured(Gallery.from_bytes(gallery) if passed else None, refusal, portrait)

    async def _prompt(self, advice: Advice) -> None:
        capture, self._prompted_at = self.capture, time.monotonic()
        await self._socket.say(
            "prompt",
            prompt=capture.prompt.value,
            text=prompt_text(capture.prompt),
            screen=capture.screen.value,
            progress=float(capture.progress),
            advice=advice_text(advice) if advice else "",
            cause=advice.value,
        )
