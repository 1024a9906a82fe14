"""A course's groups, and how far they limit its staff. Moodle calls them groups, and Canvas sections."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet

from proctoring.people.models import Course, GroupMember, GroupName, Person

OTHER_EXAMS = "*"


@dataclass(frozen=True)
class GroupLimit:
    """The groups, by their LMS ids, whose students a member of staff sees. None stands for the whole course."""

    groups: Collection[str] | None = None
    exams: Mapping[str, Collection[str] | None] = field(default_factory=dict)
    """By an exam's LMS id, or `OTHER_EXAMS`, where it differs from the course."""

    def in_exam(self, lms_id: str) -> Collection[str] | None:
        return self.exams.get(lms_id, self.exams.get(OTHER_EXAMS, self.groups))


def persons_in(course_id: int, groups: Collection[str]) -> QuerySet[Person]:
    return Person.objects.filter(pk__in=GroupMember.objects.filter(course=course_id, group__in=groups).values("person"))


@transaction.atomic
def set_groups(course: Course, groups: Mapping[int, Collection[str]], whole_course: bool = False) -> None:
    """Replaces the groups of these persons, given by id. With `whole_course`, everybody else is in none."""
    rows = course.group_members.all() if whole_course else course.group_members.filter(person__in=groups)
    held = {(person, group): pk for pk, person, group in rows.values_list("pk", "person", "group")}
    stated = {(person, group[:255]) for person, theirs in groups.items() for group in theirs}
    GroupMember.objects.filter(pk__in=[held[pair] for pair in held.keys() - stated]).delete()
    new = [GroupMember(course=course, person_id=person, group=group) for person, group in stated - held.keys()]
    GroupMember.objects.bulk_create(new, ignore_conflicts=True)


@transaction.atomic
def name_groups(course: Course, names: Mapping[str, str]) -> None:
    """Replaces the names of all the course's groups, given by LMS id."""
    stated = {group[:255]: name[:255] for group, name in names.items()}
    course.group_names.exclude(group__in=stated).delete()
    rows = [GroupName(course=course, group=group, name=name) for group, name in stated.items()]
    GroupName.objects.bulk_create(
        rows, update_conflicts=True, update_fields=["name"], unique_fields=["course", "group"]
    )
