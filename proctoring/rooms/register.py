"""A meeting's register, which room photos, phones and staff all write to."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from proctoring.audit.changes import Change
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Course, Membership, Person, Role
from proctoring.rooms.models import Meeting, Presence


class OwnLine(Exception):
    """Nobody keeps their own line of a register, under any of their accounts."""


@dataclass(frozen=True)
class RegisterLine:
    person: Person
    presence: Presence | None

    @property
    def present(self) -> bool:
        return bool(self.presence and self.presence.way)


def students_of(course: Course) -> QuerySet[Person]:
    return Person.objects.filter(memberships__course=course, memberships__role=Role.STUDENT)


def lines_of(meeting: Meeting, people: QuerySet[Person]) -> list[RegisterLine]:
    """Of these people, the course's students, and anyone on this register who has since left the course."""
    presences = {presence.person_id: presence for presence in meeting.presences.select_related("marked_by")}
    students = Membership.objects.filter(course=meeting.course_id, role=Role.STUDENT).values("person")
    people = people.filter(Q(pk__in=students) | Q(pk__in=meeting.presences.values("person")))
    ordered = sorted(people, key=lambda person: (str(person).casefold(), person.pk))
    return [RegisterLine(person, presences.get(person.pk)) for person in ordered]


def meetings_with_counts(course: Course, people: QuerySet[Person]) -> QuerySet[Meeting]:
    """Each with how many of these people are `present`, and how many `lines` its register has for them."""
    students, theirs = students_of(course) & people, Q(presences__person__in=people)
    others = Count("presences", theirs & ~Q(presences__person__in=students))
    present = Count("presences", theirs & ~Q(presences__way=""))
    return course.meetings.annotate(present=present, lines=others + students.count())


def own_accounts(staff: Person) -> set[int]:
    return set(accounts_of(staff).values_list("pk", flat=True))


@transaction.atomic
def mark_present(meeting: Meeting, people: Collection[int], way: Presence.Way, by: Person | None = None) -> None:
    """Whoever is already present keeps the way and the time that were first recorded."""
    Presence.objects.bulk_create([Presence(meeting=meeting, person_id=pk) for pk in people], ignore_conflicts=True)
    _change(meeting, meeting.presences.filter(person__in=people, way=""), way, by)


@transaction.atomic
def strike_off(meeting: Meeting, people: Collection[int], by: Person) -> None:
    _change(meeting, meeting.presences.filter(person__in=people), None, by)


def _change(meeting: Meeting, presences: QuerySet[Presence], way: Presence.Way | None, by: Person | None) -> None:
    locked = list(presences.select_for_update(of=["self"]).select_related("person").order_by("pk"))
    if by and own_accounts(by) & {presence.person_id for presence in locked}:
        raise OwnLine
    presences.update(way=way or "", at=timezone.now(), marked_by=by)
    for presence in locked:
        old = Presence.Way(presence.way) if presence.way else None
        if old != way:
            actor = presence.person if way == Presence.Way.PHONE else by
            change = Change(gettext_lazy("Present"), old or gettext_lazy("No"), way or gettext_lazy("No"))
            record(actor, Action.CHANGED_REGISTER, meeting, subject=presence.person, changes=[change])
