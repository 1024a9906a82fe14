"""Gives each frame of a sitting its second, by the server's clock."""

import time
from typing import NamedTuple

JITTER_SECONDS = 3
"""A frame this late still takes the next second, so that an uneven network leaves no gap."""
BURST_SECONDS = 5
"""After a silence, frames that were held up on the way are expected for as long as they come this close together."""
MOST_HELD_UP = 120


class SteadyTime:
    """Unix time that runs on when the system's clock is put back, so that no second of a sitting comes twice."""

    def __init__(self) -> None:
        self._offset = float("-inf")

    def now(self, at_least: float = 0) -> float:
        wall, elapsed = max(time.time(), at_least), time.monotonic()
        self._offset = max(self._offset, wall - elapsed)
        return elapsed + self._offset


class Slot(NamedTuple):
    second: int
    late: bool = False


class FrameClock:
    """Each second is claimed once, and never early.

    A connection that stalls without closing delivers its frames in a burst. They take the seconds of the silence, as
    late frames, so that nothing which happened in it goes unseen.
    """

    def __init__(self) -> None:
        self.last: int | None = None
        self.heard_since = 0
        """From this second on, every frame that was asked for has come."""
        self._silence = range(0)
        self._burst_until = 0.0
        self._told = self._may_wait = 1

    @property
    def next_due(self) -> int:
        """The second of the next frame. We asked for none before it."""
        return (self.last or 0) + self._may_wait

    def allow_wait(self, seconds: int) -> None:
        """The browser may hear of a shorter wait only when it has made the longer one."""
        self._told, self._may_wait = seconds, max(seconds, self._may_wait)

    def expects_burst(self, now: float) -> bool:
        return bool(self._silence) and now < self._burst_until

    def place(self, now: float) -> Slot | None:
        """None for a frame that comes too soon, with no silence to fill."""
        if self.last is None:
            self.last = self.heard_since = int(now)
        elif now - self.next_due >= JITTER_SECONDS:
            self._silence, self._burst_until = range(self.last + 1, int(now))[-MOST_HELD_UP:], now + BURST_SECONDS
            self.last = self.heard_since = int(now)
        elif self.last + 1 <= now + 0.5:
            self.last = min(max(int(now), self.last + 1), self.next_due)
        elif self.expects_burst(now):
            second, self._silence, self._burst_until = self._silence[0], self._silence[1:], now + BURST_SECONDS
            return Slot(second, late=True)
        else:
            return None
        self._may_wait = self._told
        return Slot(self.last)
