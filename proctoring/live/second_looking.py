"""One socket's second looks: tells the browser that one is wanted, and runs it beside the sitting's own frames."""

import time

from proctoring.attempts.models import SecondLook, Sitting
from proctoring.attempts.wording import refusal_text
from proctoring.live.capturing import Capturing
from proctoring.live.check_socket import CheckSocket
from proctoring.live.threads import in_thread
from proctoring.recognition.pipeline.capture import Purpose
from proctoring.workflows import second_looks


class SecondLooking:
    def __init__(self, socket: CheckSocket, sitting: Sitting) -> None:
        self._socket, self._sitting = socket, sitting
        self.under_way: tuple[SecondLook, Capturing] | None = None

    def stop(self) -> None:
        if self.under_way:
            self.under_way[1].stop()
        self.under_way = None

    async def offer(self, done: bool = False) -> None:
        """Says for how long one may still be begun. The student is told what to mend, and never a verdict."""
        if not self.under_way:
            look = await in_thread(second_looks.second_look_due, self._sitting)
            seconds = look.seconds_left(int(time.time())) if look else 0
            mend = refusal_text(look.refusal) if look and look.refusal else ""
            await self._socket.say("second_look", seconds=seconds, done=done, mend=mend)

    async def begin(self, allowances: tuple[str, ...]) -> None:
        self.stop()
        if look := await in_thread(second_looks.begin_second_look, self._sitting):
            share, sitting_id = self._socket.share, self._sitting.pk
            self.under_way = look, Capturing(self._socket, share, Purpose.SECOND_LOOK, sitting_id, allowances)
        else:
            await self.offer()

    async def take(self, jpeg: bytes) -> None:
        if self.under_way is None:
            return
        look, capturing = self.under_way
        if captured := await capturing.take(jpeg):
            self.under_way = None
            if captured.portrait:
                await in_thread(second_looks.finish_second_look, look, capturing.capture, captured.portrait)
            else:
                await in_thread(second_looks.forgive_try, look)
            await self.offer(done=captured.portrait is not None)
