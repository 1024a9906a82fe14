"""Who Canvas's user ids are. Its REST API never gives the LTI subject, but its names and roles service gives both."""

import json
from collections.abc import Mapping
from datetime import datetime
from urllib.parse import urlencode

from django.db import transaction
from django.utils import timezone

from lti.canvas.failures import CanvasError, Failure
from lti.canvas.models import Connection, Member
from lti.claims import CUSTOM, MEMBERSHIP, TEST_USER, Claims
from lti.course_link.memberships import ListUnavailable, members, set_students
from lti.models import CourseServices
from proctoring.people.groups import name_groups, set_groups

USER_FIELD, SECTIONS_FIELD, NAMES_FIELD = "canvas_user_id", "canvas_section_ids", "canvas_section_names"


def canvas_id_in(claims: Claims, field: str) -> int | None:
    """None where Canvas left the variable unfilled."""
    text = claims.text(CUSTOM, field)
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def sections_in(claims: Claims) -> list[str]:
    return claims.named(f"custom.{SECTIONS_FIELD}").replace(",", " ").split()


def _named_sections(claims: Claims) -> list[tuple[str, str]]:
    """Canvas gives the names as a JSON list, in the order of the ids. A key that lacks the field gives none."""
    try:
        names = json.loads(claims.named(f"custom.{NAMES_FIELD}"))
        return [(section, str(name)) for section, name in zip(sections_in(claims), names, strict=True)]
    except (ValueError, TypeError):
        return []


def persons_for(connection: Connection, active: Mapping[int, datetime]) -> dict[int, int]:
    """The test student stays unknown, and so causes one fetch for each attempt."""
    if unknown := active.keys() - set(connection.members.values_list("canvas_id", flat=True)):
        update_members(connection, max(active[user] for user in unknown))
    return dict(connection.members.values_list("canvas_id", "person"))


def update_members(connection: Connection, since: datetime) -> None:
    """Reads the class list and its sections, unless that was done after `since`."""
    if connection.listed_at is None or connection.listed_at < since:
        asked_at = timezone.now()
        _save(connection, _fetch(connection), asked_at)


def _fetch(connection: Connection) -> dict[int, Claims]:
    services = CourseServices.objects.filter(course=connection.course).first()
    if services is None:
        raise CanvasError(Failure.CLASS_LIST)
    # With a resource link, each member comes with the tool's custom fields. A course's link has the course's id.
    query = urlencode({"rlid": connection.course.lms_id, "limit": 50})
    services.memberships_url += f"{'&' if '?' in services.memberships_url else '?'}{query}"
    try:
        listed = {canvas_id_in(Claims(member.raw["message"][0]), USER_FIELD): member for member in members(services)}
    except (ListUnavailable, LookupError, TypeError) as error:
        raise CanvasError(Failure.CLASS_LIST) from error
    if None in listed:
        raise CanvasError(Failure.CLASS_LIST)
    return {user: member for user, member in listed.items() if user and _is_a_real_student(member.raw.get("roles"))}


def _is_a_real_student(roles: object) -> bool:
    return f"{MEMBERSHIP}#Learner" in str(roles) and TEST_USER not in str(roles)


@transaction.atomic
def _save(connection: Connection, listed: dict[int, Claims], asked_at: datetime) -> None:
    subjects = {member.text("user_id")[:255]: user for user, member in listed.items()}
    saved = set_students(connection.course, listed.values()).values_list("pk", "subject")
    Member.objects.bulk_create(
        (Member(connection=connection, person_id=pk, canvas_id=subjects[subject]) for pk, subject in saved),
        ignore_conflicts=True,
    )
    fields = {pk: Claims(listed[subjects[subject]].raw["message"][0]) for pk, subject in saved}
    set_groups(connection.course, {pk: sections_in(said) for pk, said in fields.items()})
    name_groups(connection.course, dict(pair for said in fields.values() for pair in _named_sections(said)))
    connection.listed_at = asked_at
    connection.save(update_fields=["listed_at"])
