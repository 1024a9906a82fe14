"""Accommodations that wait under a number which is almost that of a student who has arrived."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction

from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.attempts.accommodations.scopes import Need, Scope
from proctoring.enrolment.numbers import likeness
from proctoring.people.models import Person
from proctoring.workflows.accommodations import accommodate


@dataclass(frozen=True)
class NearMatch:
    row: WaitingAccommodation
    person: Person

    @property
    def key(self) -> str:
        return f"{self.row.pk} {self.person.pk}"


def near_matches(scope: Scope) -> list[NearMatch]:
    """Staff settle each, because two students' numbers can differ by as little."""
    rows = list(scope.waiting().select_related("platform", "course", "exam").order_by("student_number", "pk"))
    alike = defaultdict(list)
    for person in scope.persons().exclude(student_number="").order_by("pk") if rows else []:
        alike[likeness(person.student_number)].append(person)
    return [
        NearMatch(row, person)
        for row in rows
        for person in alike.get(likeness(row.student_number), [])
        if person.student_number.lower() != row.student_number
    ]


@transaction.atomic
def accept(staff: Person, match: NearMatch) -> None:
    """Gives the student the accommodation that was waiting."""
    row = match.row
    accommodate(staff, [Need(match.person, Scope(row.platform, row.course, row.exam), frozenset([row.allowance]))])
    row.delete()
