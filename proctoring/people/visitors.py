"""Who is behind a request, and what they may do."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from enum import Enum, auto
from functools import cached_property

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest
from django.utils import timezone

from proctoring.people.groups import GroupLimit
from proctoring.people.models import Course, Grant, Person, Role


class Right(Enum):
    CHANGE_SETTINGS = auto()
    ADMIT = auto()
    SEE_RESULTS = auto()
    SEE_FACES = auto()
    DECIDE = auto()


ROLE_RIGHTS: Mapping[str, set[Right]] = {
    Role.STUDENT: set(),
    Role.ASSISTANT: {Right.ADMIT, Right.SEE_RESULTS},
    Role.INSTRUCTOR: {Right.CHANGE_SETTINGS, Right.ADMIT, Right.SEE_RESULTS},
}
GRANT_RIGHTS: Mapping[str, set[Right]] = {
    Grant.Kind.INVIGILATOR: {Right.ADMIT},
    Grant.Kind.FACES: {Right.SEE_FACES},
    Grant.Kind.OFFICER: set(Right),
}


@dataclass(frozen=True)
class Visitor:
    person: Person | None = None
    roles: Mapping[int, str] = field(default_factory=dict)
    """By course id, for the courses launched in this session."""
    device: str = ""
    """Names this browser for as long as this person uses it."""
    acting: bool = False
    """Somebody else is logged in as this person: no grant applies, and no face may be enrolled or shown."""
    only_course_id: int | None = None
    """For an API token that was made for one course."""
    limits: Mapping[int, GroupLimit] = field(default_factory=dict)
    """By course id. They narrow a role, and never a grant."""

    @property
    def platform_id(self) -> int | None:
        return self.person.platform_id if self.person else None

    @cached_property
    def grants(self) -> list[Grant]:
        return list(self.person.grants.all()) if self.person and not self.acting else []

    @property
    def is_staff(self) -> bool:
        return self.has(Right.ADMIT)

    def has(self, right: Right) -> bool:
        """In any course."""
        return bool(self.course_ids(right))

    def may(self, right: Right, course: Course) -> bool:
        return course.platform_id == self.platform_id and bool({None, course.pk} & self.course_ids(right))

    def may_everywhere(self, right: Right) -> bool:
        """Throughout the platform, which takes a grant."""
        return None in self.course_ids(right)

    def is_really(self, person: Person) -> bool:
        return self.person == person and not self.acting

    def course_ids(self, right: Right) -> set[int | None]:
        """None stands for the whole platform."""
        by_role = {course for course, role in self.roles.items() if right in ROLE_RIGHTS[role]}
        return by_role | self._granted(right)

    def limits_on(self, right: Right) -> dict[int, GroupLimit]:
        """By course id, where the right holds for some groups only."""
        granted = self._granted(right)
        return {course: limit for course, limit in self.limits.items() if not {None, course} & granted}

    def _granted(self, right: Right) -> set[int | None]:
        return {grant.course_id for grant in self.grants if right in GRANT_RIGHTS[grant.kind]}


def narrowed(visitor: Visitor, role_life: timedelta) -> Visitor:
    """The visitor with no higher role than the LMS last stated, and with the group limits that it stated."""
    roles, limits = dict(visitor.roles), {}
    taught = [course for course, role in roles.items() if role != Role.STUDENT]
    for stated in visitor.person.staff_access.filter(course__in=taught) if visitor.person else []:
        if not stated.role or timezone.now() - stated.launched_at > role_life:
            del roles[stated.course_id]
        elif stated.role == Role.ASSISTANT:
            roles[stated.course_id] = stated.role
        if stated.groups is not None or stated.exams:
            limits[stated.course_id] = GroupLimit(stated.groups, stated.exams)
    return replace(visitor, roles=roles, limits=limits)


def sign_in(session: SessionBase, person: Person, course: Course | None, role: Role | None, acting: bool) -> None:
    """Whoever used this browser before is gone. The same person keeps their other courses and their sitting."""
    if (session.get("person"), session.get("acting")) != (person.pk, acting):
        session.flush()
        session.update({"person": person.pk, "acting": acting, "device": secrets.token_hex(16), "roles": {}})
    if course:
        others = {key: value for key, value in session["roles"].items() if key != str(course.pk)}
        session["roles"] = others | ({str(course.pk): role.value} if role else {})


def visitor_in(session: SessionBase) -> Visitor:
    if "person" not in session:
        return Visitor()
    person = Person.objects.select_related("platform").filter(pk=session["person"]).first()
    if person is None:
        return Visitor()
    roles = {int(course): role for course, role in session["roles"].items()}
    # Launches in one course keep the session alive, and must not prolong a role in another.
    life = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    return narrowed(Visitor(person, roles, session["device"], session["acting"]), life)


def visitor_of(request: HttpRequest) -> Visitor:
    """Looked up once a request, and again if the session changes hands."""
    known = request.__dict__.setdefault("visitors", {})
    if (device := request.session.get("device")) not in known:
        known[device] = visitor_in(request.session)
    visitor: Visitor = known[device]
    return visitor


def forget_visitor(request: HttpRequest) -> None:
    """After a launch, which may have changed their name, roles or language."""
    request.__dict__.pop("visitors", None)
