"""Keeps courses, persons and memberships in step with what a platform says."""

from proctoring.people.models import Course, Membership, Person, Platform, Role
from proctoring.workflows.accommodations import claim_waiting


def note_course(platform: Platform, lms_id: str, title: str = "") -> Course:
    return Course.objects.update_or_create(platform=platform, lms_id=lms_id, defaults=_stated(title=title))[0]


def note_person(platform: Platform, subject: str, name: str = "", email: str = "", student_number: str = "") -> Person:
    details = _stated(name=name, email=email, student_number=student_number)
    person = Person.objects.update_or_create(platform=platform, subject=subject, defaults=details)[0]
    claim_waiting(person, None)
    return person


def note_role(course: Course, person: Person, role: Role) -> None:
    Membership.objects.update_or_create(course=course, person=person, defaults={"role": role})
    claim_waiting(person, course.pk)


def _stated(**details: str) -> dict[str, str]:
    """A message that leaves a detail out does not erase it."""
    return {name: value[:255] for name, value in details.items() if value}
