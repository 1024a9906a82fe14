"""The last few frames of a sitting, held in memory in case one turns out to show the moment before an incident."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from proctoring.attempts.models import Evidence
from proctoring.attempts.rules import RULES
from proctoring.live.frames import Frame, FrameVerdict


class KeptFrame(NamedTuple):
    moment: Evidence.Moment
    frame: Frame
    incident_id: int | None = None


class RecentFrames:
    def __init__(self) -> None:
        self._recent: deque[Frame] = deque(maxlen=15)
        self._older: deque[Frame] = deque(maxlen=18)
        self._awaiting_after: dict[str, int] = {}
        self._spaced_due: int | None = None

    def add(self, frame: Frame) -> None:
        self._recent.append(frame)
        if not self._older or frame.second - self._older[-1].second >= 10:
            self._older.append(frame)

    def frames_to_keep(self, frame: Frame, verdict: FrameVerdict) -> Iterator[KeptFrame]:
        for kind in [kind for kind in self._awaiting_after if kind not in verdict.ongoing]:
            yield KeptFrame(Evidence.Moment.AFTER, frame, self._awaiting_after.pop(kind))
        for raised in verdict.raised:
            self._awaiting_after[raised.kind] = raised.incident_id
            if earlier := [held for held in (*self._older, *self._recent) if held.second <= raised.last_good_second]:
                yield KeptFrame(Evidence.Moment.BEFORE, max(earlier), raised.incident_id)
        self._spaced_due = self._spaced_due or frame.second + RULES.spaced_evidence_seconds // 2
        if frame.second >= self._spaced_due:
            self._spaced_due = frame.second + RULES.spaced_evidence_seconds
            yield KeptFrame(Evidence.Moment.SPACED, frame)
