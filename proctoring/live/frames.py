"""Judges a batch of frames from many sittings, with three queries for the lot."""

import logging
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from proctoring.attempts.findings import absorb_late_incidents, keep_frame, save_findings
from proctoring.attempts.models import Chunk, Evidence, Incident, Sitting, Watch
from proctoring.attempts.references import gallery_of_plain_face, references_of
from proctoring.attempts.results import is_allowed, may_take_breaks
from proctoring.attempts.timeline import Mark, marks_of, moment_of, write_marks
from proctoring.enrolment.engine import current_engine, current_weights
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.judging.verdicts import Doubt, Finding
from proctoring.recognition.pipeline.watch import References, judge_frame
from proctoring.recognition.vision.images import BadImage, upright_frame
from proctoring.recognition.vision.orientation import Orientation
from proctoring.workflows.notifications import Urgency, tell_boards
from proctoring.workflows.results import refresh_result
from proctoring.workflows.second_looks import note_doubt

log = logging.getLogger(__name__)

CHUNK_SECONDS = 240
REVISABLE_SECONDS = 60
"""Stay in the watch's row, where a carried match can still be taken back."""
MOST_MISMATCH_PICTURES = 5

_chance = random.SystemRandom()


class Frame(NamedTuple):
    sitting_id: int
    attempt_id: str
    second: int
    jpeg: bytes
    heard_since: int | None = None
    """A second between this and the frame's own that no worker has judged is one that we skipped."""

    def keep(self, moment: Evidence.Moment, orientation: int, incident_id: int | None = None) -> None:
        """Stores it as evidence, turned upright."""
        picture = upright_frame(self.jpeg, Orientation(orientation))
        keep_frame(UUID(self.attempt_id), moment, self.second, picture, incident_id)


class Raised(NamedTuple):
    """A new incident, for which the socket holds the frames before and after."""

    incident_id: int
    kind: str
    last_good_second: int


class FrameVerdict(NamedTuple):
    sitting_id: int
    advice: str = ""
    ongoing: Sequence[str] = ()
    raised: Sequence[Raised] = ()
    unreadable: bool = False
    closed: bool = False
    judged_to: int = 0
    """The latest second taken, if this one was already: by another tab, or before the clock was put back."""
    asked: int | None = None
    """Since when a second look has been wanted."""
    full_size: bool = False
    """The face is small, so the browser should send the camera's full size."""
    orientation: int = 0
    undecided: bool = False
    """The next frames may show someone else, so none should be skipped."""


@dataclass
class _Judged:
    frame: Frame
    watch: Watch
    version: tuple[int, int]
    """Where the watch stood when it was read: the next second to judge, and its revision."""
    verdict: FrameVerdict
    findings: Sequence[Finding] = ()
    new: list[Incident] = field(default_factory=list)
    own_face: Gallery | None = None
    doubt: Doubt | None = None
    """If this frame raised it, or made it due."""
    first_mismatch: bool = False
    """In a minute or more. If we fail to judge the next frames, it is all that a reviewer will see of a swap."""


def judge_batch(frames: Sequence[Frame], deadline: float) -> list[FrameVerdict]:
    """A frame with no verdict was not judged. The timeline shows its second as our failure."""
    watches = Watch.objects.in_bulk([frame.sitting_id for frame in frames])
    references = references_of(list(watches.values()))
    verdicts, judged = [], []
    for frame in frames:
        watch = watches.get(frame.sitting_id)
        if watch is None:
            verdicts.append(FrameVerdict(frame.sitting_id, closed=True))
        elif frame.second <= (judged_to := watch.start + len(watch.marks) - 1):
            verdicts.append(FrameVerdict(frame.sitting_id, judged_to=judged_to))
        elif time.time() < deadline:
            try:
                judged.append(_judge(frame, watch, references[watch.pk]))
            except Exception:
                log.exception("A frame of sitting %s could not be judged", frame.sitting_id)
    return verdicts + [_follow_up(item) for item in _save(judged)]


def _judge(frame: Frame, watch: Watch, references: References) -> _Judged:
    version = watch.start + len(watch.marks), watch.revision
    judged = _Judged(frame, watch, version, FrameVerdict(frame.sitting_id, unreadable=True))
    marks = {frame.second: Mark.GAP}  # if it does not decode, or is black
    try:
        state = State.from_bytes(bytes(watch.state)).under(current_weights())
        engine, chance, breaks = current_engine(), _chance.random(), partial(may_take_breaks, frame.attempt_id)
        skipped = frame.second - max(frame.heard_since or frame.second, version[0])
        step = judge_frame(engine, DEFAULT_POLICY, references, state, frame.jpeg, frame.second, chance, breaks, skipped)
    except BadImage:
        pass
    else:
        watch.state, judged.findings = step.state.to_bytes(), step.findings
        marks |= marks_of(step.outcomes, compared=bool(references.galleries))
        judged.first_mismatch = marks.get(frame.second) is Mark.MISMATCH and Mark.MISMATCH not in watch.marks
        if watch.wants_own_face and marks.get(frame.second) is Mark.PRESENT:
            judged.own_face = gallery_of_plain_face(frame.jpeg)
        # A second look compares faces, so none is asked for where none may be compared.
        doubt = step.doubt if references.galleries else None
        judged.doubt = doubt if doubt != state.doubt else None
        judged.verdict = FrameVerdict(
            frame.sitting_id,
            step.advice.value,
            [kind.value for kind in step.ongoing],
            asked=doubt.asked if doubt else None,
            full_size=step.full_size,
            orientation=step.orientation.value,
            undecided=step.undecided,
        )
    watch.marks = write_marks(watch.start, watch.marks, marks)
    return judged


def _save(judged: list[_Judged]) -> list[_Judged]:
    """Drops a result whose sitting has since closed, or been advanced by another worker."""
    if not judged:
        return []
    with transaction.atomic():
        rows = Watch.objects.select_for_update().filter(pk__in=[item.watch.pk for item in judged]).order_by("pk")
        now_at = {
            pk: (start + len(marks), revision)
            for pk, start, marks, revision in rows.values_list("pk", "start", "marks", "revision")
        }
        fresh = [item for item in judged if now_at.get(item.watch.pk) == item.version]
        Chunk.objects.bulk_create([chunk for item in fresh if (chunk := _cut_chunk(item.watch))])
        Watch.objects.bulk_create(
            [item.watch for item in fresh],
            update_conflicts=True,
            unique_fields=["sitting"],
            update_fields=["state", "start", "marks"],
        )
        for item in fresh:
            if item.own_face:
                Watch.objects.filter(pk=item.watch.pk).update(own_face=item.own_face.to_bytes())
            if item.doubt and not note_doubt(item.watch.pk, item.doubt):
                item.doubt = None
            if item.findings:
                item.new = save_findings(UUID(item.frame.attempt_id), item.findings)
    return fresh


def _cut_chunk(watch: Watch) -> Chunk | None:
    length = len(watch.marks) - REVISABLE_SECONDS
    if length < CHUNK_SECONDS:
        return None
    chunk = Chunk(sitting_id=watch.pk, start=watch.start, marks=watch.marks[:length].rstrip())
    watch.start, watch.marks = watch.start + length, watch.marks[length:]
    return chunk


def _follow_up(item: _Judged) -> FrameVerdict:
    """After the commit, because the attempt's lock is always taken before a watch's.

    It is repeated while an incident lasts: one that began before the quiz comes to count, and one whose picture
    was lost to a crash or a full disk gets another.
    """
    attempt_id, orientation = UUID(item.frame.attempt_id), item.verdict.orientation
    if item.doubt or (item.first_mismatch and _doubt_pictures(attempt_id) < MOST_MISMATCH_PICTURES):
        item.frame.keep(Evidence.Moment.DOUBT, orientation)
    if item.own_face:
        Sitting.objects.filter(pk=item.watch.pk).update(own_face_at=moment_of(item.frame.second))
        item.frame.keep(Evidence.Moment.OWN_FACE, orientation)
    if not (item.new or (item.findings and item.frame.second // 10 > (item.version[0] - 1) // 10)):
        return item.verdict
    absorb_late_incidents(attempt_id)
    attempt = refresh_result(attempt_id)
    kinds = [kind for kind in item.verdict.ongoing if not is_allowed(kind, attempt.allowances)]
    showing = attempt.incidents.filter(kind__in=kinds, start__in=[finding.start for finding in item.findings])
    for incident in showing.exclude(evidence__moment=Evidence.Moment.AT):
        item.frame.keep(Evidence.Moment.AT, orientation, incident.pk)
    if new := [incident for incident in item.new if incident.kind in kinds]:
        tell_boards(attempt.exam_id, Urgency.NEED)
    return item.verdict._replace(raised=[Raised(i.pk, i.kind, _last_good_second(item.watch, i)) for i in new])


def _doubt_pictures(attempt_id: UUID) -> int:
    return Evidence.objects.filter(attempt=attempt_id, moment=Evidence.Moment.DOUBT).count()


def _last_good_second(watch: Watch, incident: Incident) -> int:
    matched_at = watch.marks.rfind(Mark.MATCH.value, 0, max(0, incident.start - watch.start))
    return watch.start + matched_at if matched_at >= 0 else incident.start - 1
