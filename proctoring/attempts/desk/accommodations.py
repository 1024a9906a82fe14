"""Giving and removing accommodations. No reason is ever asked for or kept."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from proctoring.attempts.desk.models import WaitingAccommodation
from proctoring.attempts.desk.running import allow_while_running
from proctoring.attempts.models import Accommodation, Allowance, Attempt, Exam
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Course, Membership, Person, Platform


@dataclass(frozen=True)
class Scope:
    """A platform, one of its courses, or one of that course's exams."""

    platform: Platform
    course: Course | None = None
    exam: Exam | None = None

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
        return self.platform.persons.filter(Q(memberships__course=self.course) if self.course else Q())

    def attempts(self) -> QuerySet[Attempt]:
        in_course = Q(exam__course=self.course) if self.course else Q(exam__course__platform=self.platform)
        return Attempt.objects.filter(Q(exam=self.exam) if self.exam else in_course)

    def given(self) -> QuerySet[Accommodation]:
        return Accommodation.objects.filter(self.within, person__platform=self.platform)

    def inherited(self) -> QuerySet[Accommodation]:
        """Rows of a wider scope that reach this one's students."""
        if self.course is None:
            return Accommodation.objects.none()
        wider = Q(course=None) | (Q(course=self.course) if self.exam else Q())
        return Accommodation.objects.filter(wider, exam=None, person__in=self.persons())

    def waiting(self) -> QuerySet[WaitingAccommodation]:
        return WaitingAccommodation.objects.filter(self.within, platform=self.platform)


@dataclass(frozen=True)
class Need:
    student: Person | str
    """A student number, for somebody whom the LMS has not named yet."""
    scope: Scope
    allowances: frozenset[str]


@transaction.atomic
def accommodate(staff: Person | None, needs: Iterable[Need]) -> None:
    """Safe to repeat: what a student already has is not added twice."""
    merged: dict[Scope, dict[Person | str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for need in needs:
        merged[need.scope][need.student] |= need.allowances
    for scope, students in merged.items():
        _give(staff, scope, {who: wanted for who, wanted in students.items() if isinstance(who, Person)})
        _keep_waiting(staff, scope, {who: wanted for who, wanted in students.items() if isinstance(who, str)})


@transaction.atomic
def remove(staff: Person, row: Accommodation | WaitingAccommodation) -> None:
    subject = row.person if isinstance(row, Accommodation) else None
    detail = str(row) if subject else _("%s, for a student not yet known") % row
    record(
        staff, Action.REMOVED_ACCOMMODATION, row.exam or row.course or staff.platform, subject=subject, detail=detail
    )
    row.delete()


def claim_for_person(instance: Person, **kwargs: Any) -> None:
    _claim(instance, None)


def claim_for_member(instance: Membership, **kwargs: Any) -> None:
    _claim(instance.person, instance.course_id)


def _claim(person: Person, course_id: int | None) -> None:
    if not person.student_number:
        return
    theirs = {"platform": person.platform_id, "student_number": person.student_number.lower(), "course": course_id}
    for row in WaitingAccommodation.objects.filter(**theirs):
        with transaction.atomic():
            accommodate(None, [Need(person, Scope(row.platform, row.course, row.exam), frozenset([row.allowance]))])
            row.delete()


def _give(staff: Person | None, scope: Scope, students: dict[Person, set[str]]) -> None:
    held = set(scope.given().filter(**scope.fields).values_list("person", "allowance"))
    rows, alike = [], defaultdict(list)
    for person, wanted in students.items():
        if new := sorted(allowance for allowance in wanted if (person.pk, allowance) not in held):
            rows += [Accommodation(person=person, allowance=allowance, **scope.fields) for allowance in new]
            alike[tuple(new)].append(person)
            detail = "; ".join(str(Allowance(allowance).label) for allowance in new)
            record(staff, Action.GAVE_ACCOMMODATION, scope.place, subject=person, detail=detail)
    Accommodation.objects.bulk_create(rows, batch_size=1000)
    for allowances, persons in alike.items():
        allow_while_running(scope.attempts().filter(person__in=persons), allowances)


def _keep_waiting(staff: Person | None, scope: Scope, numbers: dict[str, set[str]]) -> None:
    held = set(scope.waiting().filter(**scope.fields).values_list("student_number", "allowance")) if numbers else set()
    rows = [
        WaitingAccommodation(platform=scope.platform, student_number=number, allowance=allowance, **scope.fields)
        for number, wanted in numbers.items()
        for allowance in sorted(wanted)
        if (number, allowance) not in held
    ]
    if WaitingAccommodation.objects.bulk_create(rows, batch_size=1000):
        detail = _("%d in all, for students not yet known") % len(rows)
        record(staff, Action.GAVE_ACCOMMODATION, scope.place, detail=detail)
