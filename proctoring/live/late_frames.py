"""Frames that a browser kept while offline. They can raise an incident or explain a gap, and never count as matched."""

import random
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from proctoring.attempts.findings import absorb_late_incidents, keep_frame, save_findings
from proctoring.attempts.models import Chunk, Evidence, Sitting, Watch
from proctoring.attempts.references import references_of
from proctoring.attempts.results import is_allowed, lock
from proctoring.attempts.timeline import Mark, write_marks
from proctoring.enrolment.engine import current_engine
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.watch import Step, judge_frame
from proctoring.recognition.vision.images import BadImage
from proctoring.workflows.results import refresh_result

LATE_SECONDS = 150
"""The browser keeps two minutes, and needs a little longer to send them."""
SHOWN_EVERY_SECONDS = 15
"""One frame is kept for a reviewer from each such stretch. A shorter break leaves none."""


def judge_late(sitting_id: int, packed_state: bytes | None, frames: Sequence[tuple[int, bytes]]) -> bytes | None:
    """They have a judging state of their own, which is returned for the frames that follow."""
    watch = Watch.objects.select_related("sitting").filter(pk=sitting_id).first()
    if watch is None:
        return None
    # Each second is judged late once at most, however often a browser reconnects.
    frames = [frame for frame in frames if frame[0] > watch.sitting.late_to]
    if frames:
        Sitting.objects.filter(pk=sitting_id).update(late_to=frames[-1][0])
    references, judged = references_of([watch])[watch.pk], {}
    attempt_id, state = watch.sitting.attempt_id, State.from_bytes(packed_state) if packed_state else State()
    for count, (second, jpeg) in enumerate(frames, 1):
        try:
            step = judge_frame(current_engine(), DEFAULT_POLICY, references, state, jpeg, second, random.random())
        except BadImage:
            continue
        state = step.state
        if second in step.outcomes:
            judged[second] = Mark.LATE
        if step.findings:
            _note(attempt_id, step, second, jpeg)
        elif count % SHOWN_EVERY_SECONDS == 0:
            keep_frame(attempt_id, Evidence.Moment.LATE, second, jpeg)
    if judged:
        Chunk.objects.create(sitting_id=sitting_id, start=min(judged), marks=write_marks(min(judged), "", judged))
        refresh_result(attempt_id)
    return state.to_bytes()


@transaction.atomic
def _note(attempt_id: UUID, step: Step, second: int, jpeg: bytes) -> None:
    attempt = lock(attempt_id)
    new = save_findings(attempt_id, step.findings, late=True)
    absorbed = absorb_late_incidents(attempt_id)
    for incident in new:
        if incident.pk not in absorbed and not is_allowed(incident.kind, attempt.allowances):
            keep_frame(attempt_id, Evidence.Moment.AT, second, jpeg, incident.pk)
    refresh_result(attempt_id)
