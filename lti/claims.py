"""The names of claims, and typed access to a verified message."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from lti.models import Registration
from proctoring.people.models import Course, Person, Role

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
PROCTORING = "https://purl.imsglobal.org/spec/lti-ap/claim/"
MESSAGE_TYPE = LTI + "message_type"
VERSION = LTI + "version"
DEPLOYMENT = LTI + "deployment_id"
CONTEXT = LTI + "context"
RESOURCE_LINK = LTI + "resource_link"
ROLES = LTI + "roles"
CUSTOM = LTI + "custom"
ATTEMPT_NUMBER = PROCTORING + "attempt_number"
SESSION_DATA = PROCTORING + "session_data"
START_URL = PROCTORING + "start_assessment_url"
PRESENTATION = LTI + "launch_presentation"
MEMBERSHIPS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
SHELL = "urn:sameface:shell"
ZONE_FIELD = "sameface_zone"

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


class Refused(Exception):
    """A message that is not accepted. Its text names the cause, for the person who sees it."""


def course_role(roles: object) -> Role | None:
    """An institution's or a system's role is not a role in the course. The bare names are LTI's older spelling."""
    held = {str(role) for role in roles} if isinstance(roles, list) else set()
    if any(role.startswith(f"{MEMBERSHIP}/Instructor#TeachingAssistant") for role in held):
        return Role.ASSISTANT
    if held & {f"{MEMBERSHIP}#Instructor", "Instructor"}:
        return Role.INSTRUCTOR
    return Role.STUDENT if held & {f"{MEMBERSHIP}#Learner", "Learner"} else None


@dataclass(frozen=True)
class Claims:
    raw: Mapping[str, Any]

    def text(self, *path: str) -> str:
        """Empty if absent."""
        value: Any = self.raw
        for name in path:
            value = value.get(name) if isinstance(value, Mapping) else None
        if isinstance(value, bool):
            return str(value).lower()
        return str(value).replace("\0", "") if isinstance(value, str | int | float) else ""

    def required(self, *path: str, longest: int = 255) -> str:
        value = self.text(*path)
        if not 0 < len(value) <= longest:
            raise Refused(_("The claim %(claim)s is missing or too long.") % {"claim": " ".join(path)})
        return value

    def address(self, *path: str) -> str:
        url = self.required(*path, longest=4000)
        if urlsplit(url).scheme not in {"http", "https"}:
            raise Refused(_("The claim %(claim)s is not a web address.") % {"claim": " ".join(path)})
        return url

    def number(self, name: str, most: int = 2**31 - 1) -> int:
        digits = re.fullmatch(r"([0-9]+)(\.[0-9]+)?", self.required(name))
        if digits is None or int(digits[1]) > most:
            raise Refused(_("The claim %(claim)s is not a whole number.") % {"claim": name})
        return int(digits[1])

    def time(self, name: str) -> int:
        return self.number(name, most=2**33)

    def named(self, dotted: str) -> str:
        """A claim as an administrator names it: `sub`, `email`, `lis.person_sourcedid` or `custom.student_id`."""
        group, _, name = dotted.partition(".")
        value = self.text(LTI + group, name) if name else self.text(group)
        # An LMS leaves a variable that it cannot fill as it stands.
        return "" if value.startswith("$") else value

    @property
    def name(self) -> str:
        return self.text("name") or f"{self.text('given_name')} {self.text('family_name')}".strip()

    @property
    def reading(self) -> tuple[str, str]:
        """The user's language and time zone."""
        return self.text(PRESENTATION, "locale") or self.text("locale"), self.named(f"custom.{ZONE_FIELD}")

    @property
    def course_id(self) -> str:
        """A proctoring message may have no context. Its deployment then stands for the course."""
        return self.required(CONTEXT, "id") if CONTEXT in self.raw else self.required(DEPLOYMENT)


@dataclass(frozen=True)
class Launch:
    """A verified launch, whose person is signed in."""

    registration: Registration
    claims: Claims
    person: Person
    course: Course
    role: Role | None
    acting: bool
