"""Where an accommodation applies."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, QuerySet

from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.models import Accommodation, Attempt, Exam
from proctoring.people.models import Course, Person, Platform


@dataclass(frozen=True)
class Scope:
    """A platform, one of its courses, or one of that course's exams."""

    platform: Platform
    course: Course | None = None
    exam: Exam | None = None
    people: QuerySet[Person] | None = field(default=None, compare=False, repr=False)
    """Those within a visitor's reach, where a visitor holds the scope."""
    limited: bool = field(default=False, compare=False)
    """Whether that is only some groups. A student who is not known yet may be in any."""

    @property
    def place(self) -> Platform | Course | Exam:
        return self.exam or self.course or self.platform

    @property
    def fields(self) -> dict[str, Any]:
        """Of a row that has exactly this scope."""
        return {"course": self.course, "exam": self.exam}

    @property
    def within(self) -> Q:
        """Rows of this scope or a narrower one, which whoever holds this scope may remove."""
        if self.exam:
            return Q(exam=self.exam)
        return Q(course=self.course) | Q(exam__course=self.course) if self.course else Q()

    def persons(self) -> QuerySet[Person]:
        return self._people().filter(Q(memberships__course=self.course) if self.course else Q())

    def attempts(self) -> QuerySet[Attempt]:
        in_course = Q(exam__course=self.course) if self.course else Q(exam__course__platform=self.platform)
        return Attempt.objects.filter(Q(exam=self.exam) if self.exam else in_course)

    def given(self) -> QuerySet[Accommodation]:
        return Accommodation.objects.filter(self.within, person__in=self._people())

    def inherited(self) -> QuerySet[Accommodation]:
        """Rows of a wider scope that reach this one's students."""
        if self.course is None:
            return Accommodation.objects.none()
        wider = Q(course=None) | (Q(course=self.course) if self.exam else Q())
        return Accommodation.objects.filter(wider, exam=None, person__in=self.persons())

    def waiting(self) -> QuerySet[WaitingAccommodation]:
        rows = WaitingAccommodation.objects.filter(self.within, platform=self.platform)
        return rows.none() if self.limited else rows

    def _people(self) -> QuerySet[Person]:
        return self.platform.persons.all() if self.people is None else self.people


@dataclass(frozen=True)
class Need:
    student: Person | str
    """A student number, for somebody whom the LMS has not named yet."""
    scope: Scope
    allowances: frozenset[str]
