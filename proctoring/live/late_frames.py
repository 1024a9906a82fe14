"""Frames that a browser kept while offline. They can raise an incident or explain a gap, and never count as matched."""

import random
from collections.abc import Sequence
from functools import cache, partial
from uuid import UUID

from django.db import transaction

from proctoring.attempts.findings import absorb_late_incidents, keep_frame, save_findings
from proctoring.attempts.models import Basis, Chunk, Evidence, Sitting, Watch
from proctoring.attempts.references import ENROLMENTS, references_of
from proctoring.attempts.results import is_allowed, lock, may_take_breaks
from proctoring.attempts.timeline import Mark, write_marks
from proctoring.enrolment.engine import current_engine
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.watch import References, Step, judge_frame
from proctoring.recognition.vision.images import BadImage, upright_frame
from proctoring.workflows.results import refresh_result

LATE_SECONDS = 150
"""The browser keeps two minutes, and needs a little longer to send them."""
SHOWN_EVERY_SECONDS = 15
"""One frame is kept for a reviewer from each such stretch."""


def judge_late(sitting_id: int, packed_state: bytes | None, frames: Sequence[tuple[int, bytes]]) -> bytes | None:
    """They have a judging state of their own, which is returned for the frames that follow."""
    sitting = Sitting.objects.filter(pk=sitting_id).first()
    if sitting is None or (references := _references_of(sitting)) is None:
        return None
    # Each second is judged late once at most, however often a browser reconnects.
    frames = [frame for frame in frames if frame[0] > sitting.late_to]
    if not frames:
        return packed_state
    Sitting.objects.filter(pk=sitting_id).update(late_to=frames[-1][0])
    attempt_id, state, judged = sitting.attempt_id, State.from_bytes(packed_state) if packed_state else State(), {}
    breaks = cache(partial(may_take_breaks, attempt_id))
    for second, jpeg in frames:
        try:
            step = judge_frame(
                current_engine(), DEFAULT_POLICY, references, state, jpeg, second, random.random(), breaks
            )
        except BadImage:
            continue
        state = step.state
        if second in step.outcomes:
            judged[second] = Mark.LATE
        if step.findings:
            _note(attempt_id, step, second, upright_frame(jpeg, step.orientation))
        elif second % SHOWN_EVERY_SECONDS == 0:
            keep_frame(attempt_id, Evidence.Moment.LATE, second, upright_frame(jpeg, step.orientation))
    if judged:
        Chunk.objects.create(sitting_id=sitting_id, start=min(judged), marks=write_marks(min(judged), "", judged))
    refresh_result(attempt_id)
    return state.to_bytes()


def note_received(sitting_id: int, second: int) -> None:
    """Until it has been judged, a late frame keeps its attempt from ending clear."""
    Sitting.objects.filter(pk=sitting_id, late_received_to__lt=second).update(late_received_to=second)


def _references_of(sitting: Sitting) -> References | None:
    """A student may submit straight after reconnecting. The day's faces have gone by then, and the enrolment serves."""
    if watch := Watch.objects.filter(sitting=sitting).first():
        return references_of([watch])[watch.pk]
    if sitting.closure == Sitting.Closure.WITHDRAWN or sitting.own_face_at:
        return None
    compared = None if sitting.confirmation_id and sitting.basis != Basis.CHECKED else sitting.enrolment_id
    return References(ENROLMENTS.load([compared]).get(compared), None)


@transaction.atomic
def _note(attempt_id: UUID, step: Step, second: int, jpeg: bytes) -> None:
    attempt = lock(attempt_id)
    new = save_findings(attempt_id, step.findings, late=True)
    absorbed = absorb_late_incidents(attempt_id)
    for incident in new:
        if incident.pk not in absorbed and not is_allowed(incident.kind, attempt.allowances):
            keep_frame(attempt_id, Evidence.Moment.AT, second, jpeg, incident.pk)
    refresh_result(attempt_id)
