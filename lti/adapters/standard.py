"""The adapter for an LMS that follows the standards. The others subclass it, and say only where theirs differs."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from lti.addresses import our_url
from lti.claims import CUSTOM, ROLES, TEST_USER, ZONE_FIELD, Claims, Launch, course_role
from lti.course_link import memberships
from lti.keys import tool_signer
from lti.models import Registration, origin_of
from lti.proctoring_services import sign_lease, sign_start
from lti.signing import Signer
from proctoring import access
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.gates import GatePage
from proctoring.attempts.models import Attempt
from proctoring.people.adapters import adapter_named
from proctoring.people.class_lists import ClassList
from proctoring.people.groups import GroupLimit
from proctoring.people.models import Course, Platform, Role
from proctoring.people.visitors import Right, visitor_of
from proctoring.web.navigation import MenuEntry
from proctoring.workflows.lms_events import confirm, note_exam

OWN_PAGES = {"practise": "student:practise", "attempts": "student:attempts", "home": "home"}
CUSTOM_PARAMETERS = {ZONE_FIELD: "$Person.address.timezone"}


@dataclass(frozen=True)
class SetupStep:
    title: str
    done: bool
    advice: str
    """What to do if it is not done."""


class StandardAdapter:
    shares_issuer = False
    """Whether different institutions have one issuer, which then does not identify a platform."""
    menu_entries: Mapping[str, list[MenuEntry]] = {}
    """The LMS's own pages: under "platforms" for administrators, and as tabs of a "course" or an "exam"."""

    # Registration

    def recognises(self, auth_url: str) -> bool:
        """For the manual form, where the platform does not name its product."""
        return False

    def speaks_for(self, configuration_url: str, issuer: str) -> bool:
        """Whether the server at this URL may register this issuer. The standard wants the URL to lie under it."""
        return configuration_url.startswith(issuer.rstrip("/") + "/")

    def site(self, configuration_url: str, offer: Claims) -> tuple[str, str]:
        """The institution's name and an address on its site, given what a registering platform says of itself."""
        return urlsplit(configuration_url).netloc, configuration_url

    def tool_configuration(self) -> dict[str, Any]:
        """The LTI part of the registration request: messages, placements, claims and custom parameters."""
        return {
            "domain": urlsplit(settings.SAMEFACE_URL).netloc,
            "target_link_uri": our_url("lti:launch"),
            "description": _("Enrol and practise for quizzes that check your identity."),
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "custom_parameters": CUSTOM_PARAMETERS,
            "messages": [{"type": "LtiDeepLinkingRequest", "target_link_uri": our_url("lti:launch")}],
        }

    def complete(self, registration: Registration) -> None:
        """Sets the fields that the standard does not carry, before the registration is saved."""

    def origins(self, registration: Registration, site_url: str) -> set[str]:
        """The origins that may frame Sameface. The URL is empty on the manual form."""
        return {origin_of(registration.issuer), origin_of(registration.auth_url)}

    def steps(self, registration: Registration) -> Iterator[SetupStep]:
        """The product's own steps of the set-up. The status page stops at the first that is not done."""
        yield from ()

    # Launches and services

    def role(self, claims: Claims) -> Role | None:
        role = course_role(claims.raw.get(ROLES))
        return Role.ASSISTANT if role is Role.INSTRUCTOR and not self.may_manage(claims) else role

    def may_manage(self, claims: Claims) -> bool:
        return claims.text(CUSTOM, "sameface_manage") != "false"

    def groups(self, claims: Claims) -> Collection[str] | None:
        """The ids of the course's groups that the launch's subject is in. None if the launch does not say."""
        return None

    def limit(self, claims: Claims) -> GroupLimit:
        """Which groups the launch's subject sees, if they are staff."""
        return GroupLimit()

    def is_acting(self, claims: Claims) -> bool:
        """Whether the person at the browser may be somebody other than the launch's subject."""
        return claims.text(CUSTOM, "sameface_acting") == "true" or TEST_USER in str(claims.raw.get(ROLES))

    def open_link(self, request: HttpRequest, launch: Launch) -> HttpResponse:
        """The page that a link to Sameface leads to."""
        visitor, exam_id = visitor_of(request), launch.claims.text(CUSTOM, "sameface_exam")
        if page := OWN_PAGES.get(launch.claims.text(CUSTOM, "sameface_page")):
            return redirect(page)
        if visitor.may(Right.SEE_RESULTS, launch.course):
            if exam_id:
                exam = note_exam(launch.course, exam_id[:255], launch.claims.text(CUSTOM, "sameface_exam_title"))
                if lms_id := launch.claims.text(CUSTOM, "sameface_attempt"):
                    seen = access.attempts(visitor, Right.SEE_RESULTS)
                    if attempt := seen.filter(exam=exam, lms_id=lms_id).first():
                        return redirect("review:attempt", attempt.pk)
                return redirect("teaching:exam", exam.pk)
            if not visitor.has(Right.DECIDE):
                return redirect("teaching:course", launch.course.pk)
        return redirect("home")

    def update_class_list(self, course: Course) -> ClassList:
        return memberships.update_class_list(course)

    def attempt_url(self, attempt: Attempt) -> str:
        """Where staff read the attempt's answers in its LMS, whichever that is. Empty if there is no such page."""
        registration = _registration_of(attempt)
        if registration and attempt.lms_id and not attempt.exam.removed_at:
            return adapter_of(registration).review_url(registration, attempt)
        return ""

    def review_url(self, registration: Registration, attempt: Attempt) -> str:
        return ""

    def way_to_record(self, attempt: Attempt) -> str:
        """How the student reaches the attempt's record from its LMS, whichever that is. It follows "Tell them to"."""
        registration = _registration_of(attempt)
        return (adapter_of(registration) if registration else self).way_to_attempts()

    def way_to_attempts(self) -> str:
        # Students
        return _("open Sameface from the course and choose “My attempts”")

    def way_to_practice(self, platform: Platform) -> str:
        """A sentence on how a student of this platform reaches a practice run, whichever LMS it is."""
        registration = platform.registrations.order_by("pk").last()
        return (adapter_of(registration) if registration else self).how_to_practise()

    def how_to_practise(self) -> str:
        # Students
        return _("Open Sameface from the course, and choose “Practise”.")

    # The gate. In the LMS's shell it sits beside the quiz and keeps it open on leases. Without one it holds only the
    # start, and the quiz opens in a window of its own.

    def gate_page(self, arrival: Arrival) -> GatePage:
        if arrival.gate == "shell":
            return GatePage("js/gates/shell.js", {"origin": arrival.launch["shell_origin"]})
        return GatePage("js/gates/standard.js", {"url": arrival.launch["start_url"]}, "lti/gates/standard.html")

    def admit(self, attempt: Attempt, arrival: Arrival) -> Mapping[str, Any]:
        if arrival.gate != "shell" and attempt.started_at is None:
            # The standard has no report of the start, but the platform cannot start before it has this message.
            confirm(attempt, started_at=timezone.now())
        return {"jwt": sign_start(attempt, arrival.launch)}

    def lease(self, attempt: Attempt, arrival: Arrival) -> str | None:
        if arrival.gate != "shell":
            return None
        launch = arrival.launch
        return sign_lease(self._signer, launch["client_id"], launch["issuer"], attempt, arrival.lms_session)

    @cached_property
    def _signer(self) -> Signer:
        """An adapter lasts for one request, or one batch of leases."""
        return tool_signer()


def adapter_of(registration: Registration) -> StandardAdapter:
    adapter: StandardAdapter = adapter_named(registration.product)
    return adapter


def _registration_of(attempt: Attempt) -> Registration | None:
    return Registration.objects.filter(platform=attempt.person.platform_id).order_by("pk").last()
