"""Which of a student's attempts a visit belongs to. A link's launch does not say."""

from django.db import transaction
from django.db.models import Max

from proctoring.attempts.models import Attempt, Exam, Sitting
from proctoring.people.models import Person
from proctoring.workflows.lms_events import attempt_to_sit
from proctoring.workflows.sittings import end_sitting


def unfinished_attempt(exam: Exam, person: Person) -> Attempt | None:
    """As far as Sameface has heard: the student may have submitted it a moment ago."""
    latest = exam.attempts.filter(person=person).order_by("created_at").last()
    if latest is None or latest.ended_at is None:
        return latest
    waiting = exam.attempts.filter(person=person, ended_at=None, sittings__isnull=False, sittings__closed_at=None)
    return waiting.last()


@transaction.atomic
def attempt_to_start(exam: Exam, person: Person, another: bool) -> Attempt:
    """`another` is the student's word that they have submitted the unfinished one."""
    unfinished = unfinished_attempt(exam, person)
    if unfinished and not (another and unfinished.sittings.exists()):
        return unfinished
    if unfinished:
        end_sitting(unfinished, Sitting.Closure.REPLACED)
    highest = exam.attempts.filter(person=person).aggregate(number=Max("number"))["number"] or 0
    return attempt_to_sit(exam, person, highest + 1)
