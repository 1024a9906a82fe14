"""Giving and removing accommodations. No reason is ever asked for or kept."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.utils.text import format_lazy
from django.utils.translation import gettext as _

from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.accommodations.scopes import Need, Scope
from proctoring.attempts.models import Accommodation, Allowance
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.models import Course, Person
from proctoring.workflows.exam_settings import allow_while_running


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
    detail = lazily(lambda: str(row) if subject else _("%s, for a student not yet known") % row)
    record(
        staff, Action.REMOVED_ACCOMMODATION, row.exam or row.course or staff.platform, subject=subject, detail=detail
    )
    row.delete()


def claim_waiting(person: Person, course_id: int | None) -> None:
    """Gives what was uploaded for this student number, in one course or with None for the platform."""
    if not person.student_number:
        return
    theirs = {"platform": person.platform_id, "student_number": person.student_number.lower(), "course": course_id}
    for row in WaitingAccommodation.objects.filter(**theirs):
        with transaction.atomic():
            accommodate(None, [Need(person, Scope(row.platform, row.course, row.exam), frozenset([row.allowance]))])
            row.delete()


def claim_waiting_in(course: Course, persons: QuerySet[Person]) -> None:
    """For a class list, so that a student who has yet to open Sameface is known to be exempt."""
    waiting = WaitingAccommodation.objects.filter(Q(course=course) | Q(course=None), platform=course.platform_id)
    for person in persons.alias(number=Lower("student_number")).filter(number__in=waiting.values("student_number")):
        claim_waiting(person, None)
        claim_waiting(person, course.pk)


def _give(staff: Person | None, scope: Scope, students: dict[Person, set[str]]) -> None:
    held = set(scope.given().filter(**scope.fields).values_list("person", "allowance"))
    rows, alike = [], defaultdict(list)
    for person, wanted in students.items():
        if new := sorted(allowance for allowance in wanted if (person.pk, allowance) not in held):
            rows += [Accommodation(person=person, allowance=allowance, **scope.fields) for allowance in new]
            alike[tuple(new)].append(person)
            detail = format_lazy("; ".join(["{}"] * len(new)), *(Allowance(allowance).label for allowance in new))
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
        detail = lazily(lambda: _("%d in all, for students not yet known") % len(rows))
        record(staff, Action.GAVE_ACCOMMODATION, scope.place, detail=detail)
