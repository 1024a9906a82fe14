"""A meeting's register, which room photos, phones and staff all write to."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from proctoring.people.models import Course, Membership, Person, Role
from proctoring.rooms.models import Meeting, Presence


@dataclass(frozen=True)
class Line:
    person: Person
    presence: Presence | None

    @property
    def present(self) -> bool:
        return bool(self.presence and self.presence.way)


def students_of(course: Course) -> QuerySet[Person]:
    return Person.objects.filter(memberships__course=course, memberships__role=Role.STUDENT)


def lines_of(meeting: Meeting) -> list[Line]:
    """The course's students, and anyone on this register who has since left the course."""
    presences = {presence.person_id: presence for presence in meeting.presences.select_related("marked_by")}
    students = Membership.objects.filter(course=meeting.course_id, role=Role.STUDENT).values("person")
    people = Person.objects.filter(Q(pk__in=students) | Q(pk__in=meeting.presences.values("person")))
    ordered = sorted(people, key=lambda person: (str(person).casefold(), person.pk))
    return [Line(person, presences.get(person.pk)) for person in ordered]


@transaction.atomic
def mark_present(meeting: Meeting, people: Collection[int], way: Presence.Way, by: Person | None = None) -> None:
    """Whoever is already present keeps the way and the time that were first recorded."""
    Presence.objects.bulk_create([Presence(meeting=meeting, person_id=pk) for pk in people], ignore_conflicts=True)
    meeting.presences.filter(person__in=people, way="").update(way=way, at=timezone.now(), marked_by=by)


def strike_off(meeting: Meeting, people: Collection[int], by: Person) -> None:
    meeting.presences.filter(person__in=people).update(way="", at=timezone.now(), marked_by=by)
