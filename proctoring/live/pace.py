"""How often browsers are asked for a frame: every second, or as often as the workers can bear."""

import random

from proctoring.live import metrics

MOST_SECONDS = 5
BACKLOG_SECONDS = 1.0
"""Workers that are further behind than this have too much to do."""
# Each of these is for one tick.
RISE, FALL_WHEN_IDLE, FALL_WHEN_BUSY = 1.1, 0.93, 0.99
RATE_SMOOTHING = 0.1


class Pace:
    def __init__(self, tick_seconds: float) -> None:
        self.students = self.judged = 0
        self._tick_seconds, self._judged_a_second, self._seconds = tick_seconds, 0.0, 1.0
        metrics.STUDENTS.set_function(lambda: self.students)
        metrics.FRAME_SECONDS.set_function(lambda: self._seconds)

    def tick(self, backlog_seconds: float) -> None:
        self._judged_a_second += (self.judged / self._tick_seconds - self._judged_a_second) * RATE_SMOOTHING
        self.judged = 0
        if backlog_seconds > BACKLOG_SECONDS:
            # Browsers follow some seconds later, so rising for as long as the backlog lasts would overshoot.
            enough = RISE * self.students / max(self._judged_a_second, 1)
            self._seconds = min(self._seconds * RISE, max(self._seconds, enough), MOST_SECONDS)
        else:
            self._seconds = max(1, self._seconds * (FALL_WHEN_BUSY if backlog_seconds else FALL_WHEN_IDLE))

    @property
    def slowed(self) -> bool:
        return self._seconds > 1

    @property
    def at_slowest(self) -> bool:
        """Or within a second of it."""
        return self._seconds > MOST_SECONDS - 1

    def next_wait(self) -> int:
        """Whole seconds until a browser's next frame, which are right on average."""
        return int(self._seconds + random.random())
