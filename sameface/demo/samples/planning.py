"""An exam that is some days off, with students at different stages of getting ready for it."""

from collections.abc import Mapping
from datetime import timedelta

from django.utils import timezone

from proctoring.attempts.models import Attempt, Exam
from proctoring.people.models import Course
from proctoring.planning.readiness import note_practice
from proctoring.workflows import lms_events


def add_samples(course: Course, attempts: Mapping[str, Attempt]) -> None:
    for attempt in attempts.values():  # each began with a passed check
        note_practice(attempt.person_id)
    now, hour = timezone.now().replace(minute=0, second=0, microsecond=0), timedelta(hours=1)
    final = lms_events.note_exam(course, "staged-final", "Staged final exam")
    times = {
        final.lms_id: (timedelta(days=14), 2 * hour),
        "staged-exam-day": (timedelta(), 3 * hour),
        "staged-earlier-quiz": (timedelta(days=-7) - hour, 3 * hour),
    }
    for lms_id, (ahead, window) in times.items():
        dates = {"opens_at": now + ahead, "closes_at": now + ahead + window, "time_limit": hour}
        Exam.objects.filter(course=course, lms_id=lms_id).update(**dates)
