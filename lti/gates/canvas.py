"""Canvas cannot be held shut. Its gate hands out the quiz's access code, and `lti.canvas` checks up afterwards."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse

from lti.canvas.client import site_of
from lti.canvas.models import Quiz
from lti.canvas.quiz_apis import APIS
from lti.canvas.reconciling import wake
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Attempt


class CanvasGate:
    script = "js/gates/canvas.js"
    template = "lti/canvas/gate.html"

    def page_settings(self, arrival: Arrival) -> Mapping[str, Any]:
        return {"trialUrl": reverse("canvas:trial")}

    def admit(self, attempt: Attempt, arrival: Arrival) -> Mapping[str, Any]:
        quiz = Quiz.objects.select_related("connection__course").get(exam=attempt.exam_id)
        wake(quiz)
        return {
            "code": quiz.current_code,
            "url": site_of(quiz.connection).url + APIS[quiz.kind].student_path(quiz),
            "watched": attempt.sittings.filter(closed_at=None, watched=True, excused_at=None).exists(),
        }

    def lease(self, attempt: Attempt, arrival: Arrival) -> str | None:
        return None
