"""Keeps courses, persons and memberships in step with what a platform says."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from proctoring.languages.readers import is_zone
from proctoring.people.groups import GroupLimit
from proctoring.people.models import Course, Membership, Person, Platform, Role
from proctoring.workflows.accommodations import claim_waiting

MOST_LANGUAGES = 6


def note_course(platform: Platform, lms_id: str, title: str = "") -> Course:
    return Course.objects.update_or_create(platform=platform, lms_id=lms_id, defaults=_stated(title=title))[0]


def note_person(platform: Platform, subject: str, name: str = "", email: str = "", student_number: str = "") -> Person:
    details = _stated(name=name, email=email, student_number=student_number)
    person = Person.objects.update_or_create(platform=platform, subject=subject, defaults=details)[0]
    claim_waiting(person, None)
    return person


def note_reading(person: Person, languages: Iterable[str], zone: str) -> None:
    """What the LMS, and then the browser, ask for. A message that says nothing erases nothing."""
    if news := {name: value for name, value in _reading(languages, zone).items() if value != getattr(person, name)}:
        Person.objects.filter(pk=person.pk).update(**news)
        vars(person).update(news)


def note_listed_reading(persons: QuerySet[Person], said: Mapping[str, tuple[str, str]]) -> None:
    """A class list's language and zone, by subject. It fills only blanks, because a launch knows better."""
    stated = {subject: _reading([language], zone) for subject, (language, zone) in said.items()}
    for name, blank in (("languages", persons.filter(languages=[])), ("lms_zone", persons.filter(lms_zone=""))):
        news = [
            Person(pk=pk, **{name: stated[subject][name]})
            for pk, subject in blank.values_list("pk", "subject")
            if name in stated[subject]
        ]
        blank.bulk_update(news, [name])


def _reading(languages: Iterable[str], zone: str) -> dict[str, Any]:
    tags = [tag for tag in dict.fromkeys(languages) if re.fullmatch(r"[A-Za-z]{2,3}([-_]\w{1,8}){0,3}", tag)]
    stated = {"languages": tags[:MOST_LANGUAGES], "lms_zone": zone if is_zone(zone) else ""}
    return {name: value for name, value in stated.items() if value}


def note_role(course: Course, person: Person, role: Role) -> None:
    Membership.objects.update_or_create(course=course, person=person, defaults={"role": role})
    claim_waiting(person, course.pk)


def note_staff(course: Course, person: Person, role: Role | None, limit: GroupLimit, acting: bool = False) -> None:
    """Notes a launch. One by somebody who may be acting as this person does not replace what is known."""
    if role in {None, Role.STUDENT}:
        if not acting:
            course.staff_access.filter(person=person).update(role="")
        return
    launched, stated = {"launched_at": timezone.now()}, _access(role, limit)
    changes = launched if acting else launched | stated
    course.staff_access.update_or_create(person=person, defaults=changes, create_defaults=stated)


def restate_staff(course: Course, subject: str, role: Role | None, limit: GroupLimit) -> None:
    """Takes the LMS's word between launches. Open sessions and API tokens follow it at once."""
    course.staff_access.filter(person__subject=subject).update(**_access(role, limit))
    if role is None:
        course.memberships.filter(person__subject=subject).exclude(role=Role.STUDENT).delete()


def _access(role: Role | None, limit: GroupLimit) -> dict[str, Any]:
    exams = {exam: None if groups is None else sorted(groups) for exam, groups in limit.exams.items()}
    return {"role": role or "", "groups": None if limit.groups is None else sorted(limit.groups), "exams": exams}


def _stated(**details: str) -> dict[str, str]:
    """A message that leaves a detail out does not erase it."""
    return {name: value[:255] for name, value in details.items() if value}
