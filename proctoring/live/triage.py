"""Which waiting frames go to the workers when even the slowest pace is too much for them.

A frame that comes soon after the last can have a match carried to it, at a fraction of a recognition's cost. Served in
their order, all sitters would lose their tracks together, and every frame would then need a recognition.
"""

from collections.abc import Sequence

from proctoring.live.frames import Frame
from proctoring.recognition.judging.policy import DEFAULT_POLICY

UNTRACKED_A_TICK = 24
OVERDUE_SECONDS = 16
"""Nobody is held back for longer, since a swap could hide in the wait."""


class Triage:
    def __init__(self) -> None:
        self._sent_second: dict[int, int] = {}

    def note_sent(self, frames: Sequence[Frame]) -> None:
        self._forget_overdue(frames)
        self._sent_second |= {frame.sitting_id: frame.second for frame in frames}

    def choose(self, frames: Sequence[Frame]) -> list[Frame]:
        """The tracked, then the overdue, then as many others as there is room for. Each kind keeps its order."""
        self._forget_overdue(frames)
        tracked, overdue, others = [], [], []
        for frame in frames:
            if (last := self._sent_second.get(frame.sitting_id)) is None:
                overdue.append(frame)
            elif frame.second - last - 1 <= DEFAULT_POLICY.tracking.most_skipped_seconds:
                tracked.append(frame)
            else:
                others.append(frame)
        return tracked + overdue + others[: max(0, UNTRACKED_A_TICK - len(overdue))]

    def _forget_overdue(self, frames: Sequence[Frame]) -> None:
        now = max((frame.second for frame in frames), default=0)
        self._sent_second = {
            sitting: last for sitting, last in self._sent_second.items() if now - last < OVERDUE_SECONDS
        }
