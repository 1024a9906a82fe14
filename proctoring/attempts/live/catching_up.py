"""Takes one socket's late frames. A web process has one batch of them judged at a time, so live frames come first."""

import asyncio
import time

from proctoring.attempts.late_frames import LATE_SECONDS
from proctoring.attempts.live import process
from proctoring.attempts.live.socket import CameraSocket
from proctoring.attempts.models import Sitting
from proctoring.attempts.timeline import second_of

PREFIX = b"L"
"""Then the frame's age in seconds, as one byte, and the JPEG."""
MOST_FRAMES = 120
MOST_BYTES = 64 * 1024
BATCH_FRAMES = 15


class CatchingUp:
    def __init__(self, socket: CameraSocket, sitting: Sitting) -> None:
        self._socket, self._sitting_id = socket, sitting.pk
        self._last_second = max(sitting.late_to, second_of(sitting.opened_at))
        self._allowance = MOST_FRAMES
        self._waiting: list[tuple[int, bytes]] = []
        self._busy = False

    async def take(self, message: bytes) -> None:
        age, jpeg = int.from_bytes(message[1:2]), message[2:]
        self._allowance -= 1
        if self._allowance < 0 or age > LATE_SECONDS or len(jpeg) > MOST_BYTES:
            await self._socket.refuse(f"Late frames: {MOST_FRAMES} a connection, {LATE_SECONDS} s old, 64 KB at most.")
        elif await self._socket.is_frame(jpeg) and (second := int(time.time()) - age) > self._last_second:
            self._last_second = second
            self._waiting.append((second, jpeg))
            if not self._busy:
                self._busy = True
                self._socket.spawn(self._judge())

    async def _judge(self) -> None:
        state = None
        await asyncio.sleep(2)  # for the rest to arrive
        while self._waiting:
            async with process.current.one_late_batch:
                batch, self._waiting = self._waiting[:BATCH_FRAMES], self._waiting[BATCH_FRAMES:]
                state = await process.current.late.ask([self._sitting_id, state, batch])
        self._busy = False
