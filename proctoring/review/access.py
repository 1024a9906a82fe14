"""Which attempts somebody may see, for the pages and the API alike."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from proctoring.attempts.models import Attempt, Exam
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Course, Grant, Person
from proctoring.people.visitors import Right, Visitor
from proctoring.review.models import Decision

QUIET_BEFORE_ENDED = timedelta(days=3)
"""Some LMSs never report the end. Any sooner, a student could step out, see what was noticed, and go back in."""


def is_own(attempt: Attempt, person: Person) -> bool:
    return (attempt.person.same_as_id or attempt.person_id) == (person.same_as_id or person.pk)


def exams_for(visitor: Visitor, right: Right) -> QuerySet[Exam]:
    return Exam.objects.filter(course__in=visitor.courses(right))


def attempts_for(visitor: Visitor, right: Right) -> QuerySet[Attempt]:
    """Never their own: there they are the student."""
    if visitor.person is None:
        return Attempt.objects.none()
    return Attempt.objects.filter(exam__in=exams_for(visitor, right)).exclude(person__in=accounts_of(visitor.person))


def in_full(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """With all that a row of a list shows."""
    return attempts.select_related("person", "exam__course", "enrolment", "case__assignee").defer("enrolment__gallery")


def officers_of(course: Course) -> QuerySet[Person]:
    grants = Grant.objects.filter(Q(course=None) | Q(course=course), kind=Grant.Kind.OFFICER)
    return Person.objects.filter(platform=course.platform_id, pk__in=grants.values("person")).order_by("name", "pk")


def is_being_sat(attempt: Attempt) -> bool:
    return attempt.ended_at is None and attempt.sittings.filter(closed_at=None).exists()


def is_open_to_student(attempt: Attempt) -> bool:
    if attempt.ended_at:
        return True
    if is_being_sat(attempt):
        return False
    quiet_since = timezone.now() - QUIET_BEFORE_ENDED
    quiet = attempt.created_at < quiet_since and not attempt.sittings.filter(closed_at__gt=quiet_since).exists()
    return quiet or Decision.objects.filter(case=attempt.pk).exists()
