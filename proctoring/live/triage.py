"""Which waiting frames go first when the workers are behind.

A frame that comes soon after the last can have a match carried to it, at a fraction of a recognition's cost. Served in
their order, all sitters would lose their tracks together, and every frame would then need a recognition.
"""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from proctoring.live.frames import Frame, FrameVerdict
from proctoring.recognition.judging.policy import DEFAULT_POLICY

UNTRACKED_A_TICK = 24
OVERDUE_SECONDS = 16
"""A sitter with no frame sent for this long goes first, since a swap could hide in the wait."""


class LastSent(NamedTuple):
    second: int
    """The frame's, by its own socket's clock."""
    overdue_at: float


class Triage:
    def __init__(self) -> None:
        self._sent: dict[int, LastSent] = {}
        self._undecided: set[int] = set()

    def note_sent(self, frames: Sequence[Frame]) -> None:
        now = time.monotonic()
        self._sent = {sitting: sent for sitting, sent in self._sent.items() if now < sent.overdue_at}
        self._sent |= {frame.sitting_id: LastSent(frame.second, now + OVERDUE_SECONDS) for frame in frames}
        # Until its verdict says so again. A frame that is lost on the urgent way is followed by one on the usual.
        self._undecided = (self._undecided & self._sent.keys()) - {frame.sitting_id for frame in frames}

    def note_judged(self, verdicts: Iterable[FrameVerdict]) -> None:
        self._undecided.update(verdict.sitting_id for verdict in verdicts if verdict.undecided)

    def split_undecided(self, frames: Sequence[Frame]) -> tuple[list[Frame], list[Frame]]:
        """The frames that may show someone else, and the rest. Looks that waited in line would come too late."""
        undecided = [frame for frame in frames if frame.sitting_id in self._undecided]
        return undecided, [frame for frame in frames if frame.sitting_id not in self._undecided]

    def choose(self, frames: Sequence[Frame]) -> list[Frame]:
        """The overdue, then the tracked, then as many others as there is room for. Each kind keeps its order."""
        now = time.monotonic()
        overdue, tracked, others = [], [], []
        for frame in frames:
            if (sent := self._sent.get(frame.sitting_id)) is None or now >= sent.overdue_at:
                overdue.append(frame)
            elif frame.second - sent.second - 1 <= DEFAULT_POLICY.tracking.most_skipped_seconds:
                tracked.append(frame)
            else:
                others.append(frame)
        return overdue + tracked + others[: max(0, UNTRACKED_A_TICK - len(overdue))]
