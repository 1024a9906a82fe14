from typing import Any

from celery import shared_task

from proctoring.attempts.references import ENROLMENTS
from proctoring.enrolment.engine import current_engine
from proctoring.live.envelopes import answering
from proctoring.live.frames import Frame, judge_batch
from proctoring.live.late_frames import judge_late
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.capture import Capture, capture_frame
from proctoring.recognition.vision.images import BadImage


@shared_task
@answering
def judge_frames(frames: list[list[Any]], deadline: float) -> Any:
    return judge_batch([Frame(*frame) for frame in frames], deadline)


@shared_task
@answering
def judge_capture(question: list[Any], deadline: float) -> Any:
    """One frame of an enrolment or a check. The answer is empty if it does not decode."""
    capture, enrolment_id, jpeg, at = question
    enrolment = ENROLMENTS.load([enrolment_id]).get(enrolment_id)
    try:
        step = capture_frame(current_engine(), DEFAULT_POLICY, enrolment, Capture.from_bytes(capture), jpeg, at)
    except BadImage:
        return []
    gallery = step.gallery.to_bytes() if step.gallery else None
    refusal = step.refusal.value if step.refusal else ""
    return [step.capture.to_bytes(), step.advice.value, step.verdict.value, refusal, gallery, bool(step.portrait)]


@shared_task
@answering
def judge_late_frames(question: list[Any], deadline: float) -> Any:
    return judge_late(*question)
