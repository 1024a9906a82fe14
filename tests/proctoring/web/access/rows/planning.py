"""The coming exams, reminders, and the report for a period."""

from datetime import timedelta

from django.utils import timezone

from tests.kit.rows import a_person
from tests.proctoring.web.access.table import (
    CHANGE_SETTINGS,
    OFFICERS,
    OTHER_INSTRUCTORS,
    OTHER_OFFICERS,
    OTHER_PLATFORM_OFFICER,
    PLATFORM_OFFICER,
    SEE_RESULTS,
    Row,
)


def dated(world):
    world.exam.opens_at = timezone.now() + timedelta(days=2)
    world.exam.save()
    a_person(world.course)
    return []


ROWS = [
    Row("teaching:coming", SEE_RESULTS | OTHER_INSTRUCTORS | OTHER_OFFICERS, dated),
    Row("teaching:readiness", SEE_RESULTS, lambda world: [world.exam.pk]),
    Row("teaching:remind", CHANGE_SETTINGS, post=lambda world: {"exam": world.exam.pk}),
    Row("teaching:reminder-days", PLATFORM_OFFICER | OTHER_PLATFORM_OFFICER, post={"days": 7}),
    Row("review:period", OFFICERS | OTHER_OFFICERS),
    Row("review:period-file", OFFICERS | OTHER_OFFICERS, lambda world: ["csv"]),
]
