"""Names and Role Provisioning Services 2.0: who is in a course, including those who never opened Sameface."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta

import requests
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from pylti1p3.exception import LtiException
from pylti1p3.registration import Registration as LibraryRegistration
from pylti1p3.service_connector import ServiceConnector

from lti import outbound
from lti.claims import Claims, course_role
from lti.fetching import fetch_briefly
from lti.handshake import library_registration
from lti.models import CourseServices, origin_of
from proctoring.people.class_lists import ClassList
from proctoring.people.models import Course, Membership, Person, Platform, Role
from proctoring.planning.models import ListArrival
from proctoring.workflows.accommodations import claim_waiting_in
from proctoring.workflows.roster import note_listed_reading

log = logging.getLogger(__name__)

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
CONTAINER = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MOST_PAGES = 1000
NUMBER_FIELDS = {"lis.person_sourcedid": "lis_person_sourcedid", "sub": "user_id", "email": "email"}
"""A member's field for each claim that a platform may take its student numbers from."""
LIST_LIFE = timedelta(minutes=5)
"""A register is reloaded after every save, and must not wait for the LMS each time."""
WAIT_SECONDS = 3
LONGEST, CLAIM = timedelta(minutes=5), timedelta(minutes=7)
"""For all pages of a list. After the second, the process that was fetching it must have died."""


class ListUnavailable(Exception):
    """The platform did not give the whole list, so nothing was changed."""


def update_class_list(course: Course, life: timedelta = LIST_LIFE) -> ClassList:
    """Asks the platform, unless it was asked within `life`, or is being asked. A slow answer is not waited for."""
    row, now = CourseServices.objects.filter(course=course).exclude(registration__token_url=""), timezone.now()
    if (services := row.first()) is None:
        return ClassList.NOT_SHARED

    def fetch() -> list[Claims] | None:
        with suppress(ListUnavailable):
            return _read(services, described)
        return None

    def keep(listed: list[Claims] | None) -> None:
        if listed is not None:
            set_students(course, filter(_studies, listed))
        row.update(asked_at=timezone.now(), answered=listed is not None)

    due = Q(asked_at=None) | Q(asked_at__lte=now - life, answered__isnull=False) | Q(asked_at__lt=now - CLAIM)
    if CourseServices.objects.filter(due, pk=services.pk).update(asked_at=now, answered=None):
        described = library_registration(services.registration)
        fetch_briefly(WAIT_SECONDS, fetch, keep)
    states = {True: ClassList.WHOLE, False: ClassList.STALE, None: ClassList.AWAITED}
    return states[row.values_list("answered", flat=True).first()]


def members(services: CourseServices) -> list[Claims]:
    return _read(services, library_registration(services.registration))


def _read(services: CourseServices, described: LibraryRegistration) -> list[Claims]:
    try:
        return list(_all_pages(services, described))
    except (requests.RequestException, LtiException, KeyError, TypeError) as error:
        log.warning("The members of course %s could not be fetched: %s", services.course_id, type(error).__name__)
        raise ListUnavailable from error


def save_persons(platform: Platform, listed: Iterable[Claims]) -> QuerySet[Person]:
    """Adds those who are new. What a launch said of the others stands, but for an email address that has changed."""
    said = {member.text("user_id")[:255]: member for member in listed}
    persons = {subject: _person(platform, member) for subject, member in said.items()}
    Person.objects.bulk_create(persons.values(), ignore_conflicts=True)
    saved = platform.persons.filter(subject__in=persons)
    for pk, subject, email, number in saved.values_list("pk", "subject", "email", "student_number"):
        now = {"email": persons[subject].email or email, "student_number": number or persons[subject].student_number}
        if now != {"email": email, "student_number": number}:
            Person.objects.filter(pk=pk).update(**now)
    note_listed_reading(saved, {subject: _reading(member) for subject, member in said.items()})
    return saved


def _all_pages(services: CourseServices, described: LibraryRegistration) -> Iterator[Claims]:
    """PyLTI1p3's own paging puts the next page's URL in lower case."""
    with outbound.Session() as session:
        token = ServiceConnector(described, session).get_access_token([SCOPE])
        url, deadline = services.memberships_url, timezone.now() + LONGEST
        for _ in range(MOST_PAGES):
            response = session.get(url, headers={"Authorization": f"Bearer {token}", "Accept": CONTAINER})
            response.raise_for_status()
            yield from (Claims({**member}) for member in response.json()["members"])
            if "next" not in response.links:
                return
            url = response.links["next"]["url"]
            if origin_of(url) != origin_of(services.memberships_url) or timezone.now() > deadline:
                break
    raise ListUnavailable


def _studies(member: Claims) -> bool:
    active = member.text("status") in {"", "Active"}
    return active and 0 < len(member.text("user_id")) <= 255 and course_role(member.raw.get("roles")) is Role.STUDENT


def _reading(member: Claims) -> tuple[str, str]:
    """Canvas lists each member with part of a launch. A report has two fields of its own."""
    match member.raw.get("message"):
        case [dict(launch), *_]:
            return Claims(launch).reading
    return member.text("locale"), member.text("zone")


def _person(platform: Platform, member: Claims) -> Person:
    number = member.text(NUMBER_FIELDS.get(platform.student_number_claim, ""))
    said = {
        "subject": member.text("user_id"),
        "name": member.name,
        "email": member.text("email"),
        "student_number": number,
    }
    return Person(platform=platform, **{field: text[:255] for field, text in said.items()})


@transaction.atomic
def add_students(course: Course, students: Iterable[Claims]) -> QuerySet[Person]:
    """A role that a launch gave stands: Moodle lists non-editing teachers as learners."""
    listed = save_persons(course.platform, students)
    Membership.objects.bulk_create(
        (Membership(course=course, person_id=pk, role=Role.STUDENT) for pk in listed.values_list("pk", flat=True)),
        ignore_conflicts=True,
    )
    claim_waiting_in(course, listed)
    ListArrival.objects.update_or_create(course=course, defaults={"at": timezone.now()})
    return listed


@transaction.atomic
def set_students(course: Course, students: Iterable[Claims]) -> QuerySet[Person]:
    listed = add_students(course, students)
    course.memberships.filter(role=Role.STUDENT).exclude(person__in=listed).delete()
    return listed
