from typing import Any

from celery import shared_task

from proctoring.attempts.models import Watch
from proctoring.attempts.references import ENROLMENTS, references_of
from proctoring.enrolment.engine import current_engine
from proctoring.live.envelopes import answering
from proctoring.live.frames import Frame, judge_batch
from proctoring.live.late_frames import judge_late
from proctoring.recognition.judging.gallery import References
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.capture import Capture, Purpose, capture_frame
from proctoring.recognition.vision.images import BadImage


@shared_task
@answering
def judge_frames(frames: list[list[Any]], deadline: float) -> Any:
    return judge_batch([Frame(*frame) for frame in frames], deadline)


@shared_task
@answering
def judge_capture(question: list[Any], deadline: float) -> Any:
    """One frame of an enrolment, a check or a second look. The answer is empty if it does not decode."""
    packed, reference_id, jpeg, at = question
    capture = Capture.from_bytes(packed)
    if capture.purpose is Purpose.SECOND_LOOK:
        known = references_of(list(Watch.objects.filter(pk=reference_id))).get(reference_id)
        if known is None:
            return None
    else:
        known = References(ENROLMENTS.load([reference_id]).get(reference_id), None)
        if capture.purpose is Purpose.CHECK and known.enrolment is None:
            return None  # our failure. With nothing to compare with, any live face would pass.
    try:
        step = capture_frame(current_engine(), DEFAULT_POLICY, known.enrolment, capture, jpeg, at, known.check)
    except BadImage:
        return []
    gallery = step.gallery.to_bytes() if step.gallery else None
    refusal = step.refusal.value if step.refusal else ""
    return [step.capture.to_bytes(), step.advice.value, step.verdict.value, refusal, gallery, bool(step.portrait)]


@shared_task
@answering
def judge_late_frames(question: list[Any], deadline: float) -> Any:
    return judge_late(*question)
