"""Names and Role Provisioning Services 2.0: who is in a course, including those who never opened Sameface."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import requests
from django.db import transaction
from django.utils import timezone
from pylti1p3.exception import LtiException
from pylti1p3.service_connector import ServiceConnector

from lti import outbound
from lti.claims import Claims, course_role
from lti.handshake import library_registration
from lti.models import CourseServices, origin_of
from proctoring.people.class_lists import ClassList
from proctoring.people.models import Course, Membership, Person, Role

log = logging.getLogger(__name__)

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
CONTAINER = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MOST_PAGES = 1000
LIST_LIFE = timedelta(minutes=5)
"""A register is reloaded after every save, and must not wait for the LMS each time."""


class ListUnavailable(Exception):
    """The platform did not give the whole list, so nothing was changed."""


@dataclass(frozen=True)
class Student:
    name: str
    email: str
    student_number: str


def update_class_list(course: Course, life: timedelta = LIST_LIFE) -> ClassList:
    """Asks the platform, unless it was asked within `life`."""
    services = CourseServices.objects.filter(course=course).exclude(registration__token_url="").first()
    if services is None:
        return ClassList.NOT_SHARED
    if services.asked_at is None or timezone.now() - services.asked_at >= life:
        try:
            _refresh_students(services)
            services.answered = True
        except ListUnavailable:
            services.answered = False
        CourseServices.objects.filter(pk=services.pk).update(asked_at=timezone.now(), answered=services.answered)
    return ClassList.WHOLE if services.answered else ClassList.STALE


def _refresh_students(services: CourseServices) -> None:
    try:
        listed = list(members(services))
    except (requests.RequestException, LtiException, KeyError, TypeError) as error:
        log.warning("The members of course %s could not be fetched: %s", services.course_id, type(error).__name__)
        raise ListUnavailable from error
    number_claim = services.course.platform.student_number_claim
    _save(
        services.course,
        {member.text("user_id"): _student(member, number_claim) for member in listed if _studies(member)},
    )


def members(services: CourseServices) -> Iterator[Claims]:
    """PyLTI1p3's own paging puts the next page's URL in lower case."""
    with outbound.Session() as session:
        token = ServiceConnector(library_registration(services.registration), session).get_access_token([SCOPE])
        url = services.memberships_url
        for _ in range(MOST_PAGES):
            response = session.get(url, headers={"Authorization": f"Bearer {token}", "Accept": CONTAINER})
            response.raise_for_status()
            yield from (Claims({**member}) for member in response.json()["members"])
            if "next" not in response.links:
                return
            url = response.links["next"]["url"]
            if origin_of(url) != origin_of(services.memberships_url):
                break
    raise ListUnavailable


def _studies(member: Claims) -> bool:
    active = member.text("status") in {"", "Active"}
    return active and 0 < len(member.text("user_id")) <= 255 and course_role(member.raw.get("roles")) is Role.STUDENT


def _student(member: Claims, number_claim: str) -> Student:
    field = {"lis.person_sourcedid": "lis_person_sourcedid", "sub": "user_id", "email": "email"}.get(number_claim)
    return Student(member.name[:255], member.text("email")[:255], member.text(field)[:255] if field else "")


@transaction.atomic
def _save(course: Course, students: dict[str, Student]) -> None:
    """What a launch said stands: its details are fuller, and Moodle lists non-editing teachers as learners."""
    Person.objects.bulk_create(
        (Person(platform=course.platform, subject=subject, **vars(student)) for subject, student in students.items()),
        ignore_conflicts=True,
    )
    listed = Person.objects.filter(platform=course.platform, subject__in=students)
    Membership.objects.bulk_create(
        (Membership(course=course, person_id=pk, role=Role.STUDENT) for pk in listed.values_list("pk", flat=True)),
        ignore_conflicts=True,
    )
    course.memberships.filter(role=Role.STUDENT).exclude(person__in=listed).delete()
