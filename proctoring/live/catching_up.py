"""Takes one socket's late frames. A web process has one batch of them judged at a time, so live frames come first."""

import asyncio
import time

from proctoring.attempts.models import Sitting
from proctoring.attempts.timeline import second_of
from proctoring.live import process
from proctoring.live.frame_clock import SteadyTime
from proctoring.live.late_frames import LATE_SECONDS, note_received
from proctoring.live.messages import Rate
from proctoring.live.socket import CameraSocket
from proctoring.live.threads import in_thread

PREFIX = b"L"
"""Then the frame's age in seconds, as one byte, and the JPEG."""
MOST_FRAMES = LATE_SECONDS
MOST_BYTES = 64 * 1024
BATCH_FRAMES = 15


class CatchingUp:
    def __init__(self, socket: CameraSocket, sitting: Sitting, clock: SteadyTime) -> None:
        self._socket, self._sitting_id, self._clock = socket, sitting.pk, clock
        self._last_second = max(sitting.late_to, second_of(sitting.opened_at))
        self._rate = Rate(1, MOST_FRAMES)
        self._waiting: list[tuple[int, bytes]] = []
        self._state: bytes | None = None
        self._busy = False

    async def take(self, message: bytes) -> None:
        age, jpeg = int.from_bytes(message[1:2]), message[2:]
        if not self._rate.allows(time.monotonic()) or age > LATE_SECONDS or len(jpeg) > MOST_BYTES:
            await self._socket.refuse(f"Late frames: {MOST_FRAMES} at once, {LATE_SECONDS} s old, 64 KB at most.")
        elif await self._socket.is_frame(jpeg):
            self.add(int(self._clock.now()) - age, jpeg)

    def add(self, second: int, jpeg: bytes) -> None:
        if second > self._last_second and len(jpeg) <= MOST_BYTES and len(self._waiting) < MOST_FRAMES:
            self._last_second = second
            self._waiting.append((second, jpeg))
            if not self._busy:
                self._busy = True
                process.current.spawn(self._judge())  # to outlast the socket, and the sitting

    async def _judge(self) -> None:
        try:
            await asyncio.sleep(0.2)  # for the rest to arrive
            while self._waiting:
                await in_thread(note_received, self._sitting_id, self._last_second)
                async with process.current.one_late_batch:
                    batch, self._waiting = self._waiting[:BATCH_FRAMES], self._waiting[BATCH_FRAMES:]
                    self._state = await process.current.late.ask([self._sitting_id, self._state, batch])
        finally:
            self._busy = False
