"""What is particular to Canvas. Its quizzes cannot be held shut, so its gate hands out their access codes."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lti import claims as names
from lti.access_codes import links
from lti.adapters.standard import CUSTOM_PARAMETERS, SetupStep, StandardAdapter
from lti.addresses import our_url
from lti.canvas.class_list import NAMES_FIELD, SECTIONS_FIELD, USER_FIELD, canvas_id_in, sections_in
from lti.canvas.client import site_of
from lti.canvas.models import Connection, Quiz, Site, Token
from lti.canvas.polling import wake
from lti.canvas.quiz_apis import APIS
from lti.claims import Claims, Launch, Refused
from lti.course_link.memberships import SCOPE as MEMBERSHIPS_SCOPE
from lti.handover import hand_over, is_framed
from lti.models import Registration, origin_of
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.gates import GatePage
from proctoring.attempts.models import Attempt
from proctoring.people.groups import GroupLimit
from proctoring.people.models import Role
from proctoring.people.visitors import Right, Visitor, visitor_of
from proctoring.web.navigation import MenuEntry
from proctoring.web.pages import message_page

CODE = "canvas"
EXTENSION = "https://canvas.instructure.com/lti/"
COURSE_FIELD, MASQUERADE_FIELD = "canvas_course_id", "canvas_masquerader_id"
ROLES_FIELD, RESTRICTED_FIELD = "canvas_roles", "canvas_section_restricted"
CUSTOM_FIELDS = CUSTOM_PARAMETERS | {
    COURSE_FIELD: "$Canvas.course.id",
    USER_FIELD: "$Canvas.user.id",
    MASQUERADE_FIELD: "$Canvas.masqueradingUser.id",
    ROLES_FIELD: "$Canvas.membership.roles",
    SECTIONS_FIELD: "$Canvas.course.sectionIds",
    NAMES_FIELD: "$com.instructure.User.sectionNames",
    RESTRICTED_FIELD: "$Canvas.course.sectionRestricted",
}
HOSTED = {
    "production": ("https://canvas.instructure.com", "https://sso.canvaslms.com"),
    "beta": ("https://canvas.beta.instructure.com", "https://sso.beta.canvaslms.com"),
    "test": ("https://canvas.test.instructure.com", "https://sso.test.canvaslms.com"),
}
"""The issuer, and the origin of the LTI endpoints. Every institution that Instructure hosts shares them."""
OTHER_ROLES = ("#ContentDeveloper", "#Administrator", "#SysAdmin", "#Mentor")
"""Designers, administrators and observers, whom Canvas also lets open a course's tools."""
AUTH_PATH, KEYS_PATH, TOKEN_PATH = "/api/lti/authorize_redirect", "/api/lti/security/jwks", "/login/oauth2/token"


def _sees_results_in_canvas(visitor: Visitor, subject: Any) -> bool:
    """The subject is a course or an exam."""
    return visitor.may(Right.SEE_RESULTS, getattr(subject, "course", subject)) and hasattr(subject, "canvas")


def _warn_of_unknown_sections(request: HttpRequest, limit: GroupLimit) -> None:
    if limit.groups is not None and not limit.groups:
        text = _("You see no students until your Canvas administrator adds these custom fields to the LTI key: %s")
        fields = (f"{name}={CUSTOM_FIELDS[name]}" for name in (SECTIONS_FIELD, RESTRICTED_FIELD))
        messages.warning(request, text % ", ".join(fields))


class CanvasAdapter(StandardAdapter):
    shares_issuer = True
    menu_entries = {
        "platforms": [MenuEntry("Canvas", "canvas:sites")],
        "course": [MenuEntry(gettext_lazy("Canvas quizzes"), "canvas:quizzes", _sees_results_in_canvas)],
        "exam": [MenuEntry("Canvas", "canvas:quiz", _sees_results_in_canvas)],
    }

    def role(self, claims: Claims) -> Role | None:
        """The roles claim is the same for an assistant as for a teacher who also assists."""
        role, enrolments = super().role(claims), claims.text(names.CUSTOM, ROLES_FIELD).split(",")
        return Role.INSTRUCTOR if role is Role.ASSISTANT and "TeacherEnrollment" in enrolments else role

    def may_manage(self, claims: Claims) -> bool:
        """Canvas has spelt the teaching assistant's role in both cases."""
        return "#teachingassistant" not in str(claims.raw.get(names.ROLES)).lower()

    def groups(self, claims: Claims) -> list[str] | None:
        return sections_in(claims) or None

    def limit(self, claims: Claims) -> GroupLimit:
        """Where the LTI key does not say, an assistant sees nobody."""
        if restricted := claims.named(f"custom.{RESTRICTED_FIELD}"):
            return GroupLimit(None if restricted == "false" else sections_in(claims))
        return GroupLimit([] if self.role(claims) is Role.ASSISTANT else None)

    def is_acting(self, claims: Claims) -> bool:
        """Student View is a masquerade too."""
        return super().is_acting(claims) or claims.named(f"custom.{MASQUERADE_FIELD}") != ""

    def open_link(self, request: HttpRequest, launch: Launch) -> HttpResponse:
        claims = launch.claims
        if launch.role is None:
            if not visitor_of(request).grants and any(role in str(claims.raw.get(names.ROLES)) for role in OTHER_ROLES):
                # Students
                text = _("You are not enrolled in this course as a teacher, a teaching assistant or a student.")
                # Students
                return message_page(request, _("Sameface has nothing for you in this course"), text)
            return super().open_link(request, launch)
        course_id, user_id = canvas_id_in(claims, COURSE_FIELD), canvas_id_in(claims, USER_FIELD)
        if course_id is None or user_id is None or MASQUERADE_FIELD not in claims.raw[names.CUSTOM]:
            # Students
            raise Refused(_("Canvas's LTI key lacks Sameface's custom fields. Set it up from the configuration URL."))
        connection = Connection.objects.update_or_create(course=launch.course, defaults={"canvas_id": course_id})[0]
        if not launch.acting:
            connection.members.update_or_create(canvas_id=user_id, defaults={"person": launch.person})
        if launch.role is not Role.STUDENT:
            _warn_of_unknown_sections(request, self.limit(claims))
            return redirect("canvas:quizzes", launch.course.pk)
        key = links.key_in_launch(claims.text(names.LTI + "target_link_uri"))
        quiz = connection.quizzes.filter(exam__lms_id=key, exam__enabled=True).first()
        if quiz is None:
            return redirect(f"{our_url('canvas:choose', launch.course.pk)}{'?unknown=1' if key else ''}")
        if is_framed(request):
            return hand_over(request, launch.registration, claims)
        return redirect("canvas:start", quiz.exam_id)

    def recognises(self, auth_url: str) -> bool:
        return urlsplit(auth_url).path == AUTH_PATH

    def speaks_for(self, configuration_url: str, issuer: str) -> bool:
        """A self-hosted site has Instructure's issuer until that is edited."""
        return issuer in dict(HOSTED.values()) or super().speaks_for(configuration_url, issuer)

    def site(self, configuration_url: str, offer: Claims) -> tuple[str, str]:
        """The configuration URL is on the issuer's host, which schools share. Older sites name no school."""
        domain = offer.text(names.PLATFORM, EXTENSION + "account_domain")
        name = offer.text(names.PLATFORM, EXTENSION + "account_name") or domain or "Canvas"
        return name, domain and f"{urlsplit(configuration_url).scheme}://{domain}"

    def tool_configuration(self) -> dict[str, Any]:
        placement = {"placements": ["course_navigation"], "label": "Sameface", "target_link_uri": our_url("lti:launch")}
        return super().tool_configuration() | {
            "custom_parameters": CUSTOM_FIELDS,
            "messages": [{"type": "LtiResourceLinkRequest", **placement}],
            EXTENSION + "privacy_level": "public",
        }

    def complete(self, registration: Registration) -> None:
        """Since anybody may claim the shared issuer, a known client id keeps the keys that it was registered with."""
        registration.any_deployment = True
        if Registration.objects.filter(pk=registration.pk).exclude(key_set_url=registration.key_set_url).exists():
            raise Refused(_("This client id is registered already, with other keys. Remove that registration first."))

    def origins(self, registration: Registration, site_url: str) -> set[str]:
        return {origin_of(site_url)} if site_url else set()

    def steps(self, registration: Registration) -> Iterator[SetupStep]:
        platform = registration.platform
        yield SetupStep(
            _("Sameface has a Canvas API key"),
            Site.objects.filter(platform=platform).exists(),
            _("Enter it under Platforms › Canvas."),
        )
        yield SetupStep(
            _("A teacher has authorised Sameface"),
            Token.objects.filter(connection__course__platform=platform).exists(),
            _("Install the app by its client id. A teacher then opens Sameface from the course's navigation."),
        )

    def gate_page(self, arrival: Arrival) -> GatePage:
        return GatePage("js/gates/canvas.js", {"trialUrl": reverse("canvas:trial")}, "lti/canvas/gate.html")

    def admit(self, attempt: Attempt, arrival: Arrival) -> Mapping[str, Any]:
        quiz = Quiz.objects.select_related("connection__course").get(exam=attempt.exam_id)
        wake(quiz)
        return {
            "code": quiz.current_code,
            "url": site_of(quiz.connection).url + APIS[quiz.kind].student_path(quiz),
            "watched": attempt.sittings.filter(closed_at=None, watched=True, excused_at=None).exists(),
        }


def key_configuration() -> dict[str, Any]:
    """What Canvas reads from the configuration URL of an LTI developer key."""
    standard = StandardAdapter().tool_configuration()
    placement = {"placement": "course_navigation", "message_type": "LtiResourceLinkRequest", "text": "Sameface"}
    shown = {"text": "Sameface", "icon_url": settings.SAMEFACE_URL + static("icon.svg"), "placements": [placement]}
    extension = {"platform": "canvas.instructure.com", "domain": standard["domain"], "privacy_level": "public"}
    return {
        "title": "Sameface",
        "description": standard["description"],
        "oidc_initiation_url": our_url("lti:login"),
        "target_link_uri": our_url("lti:launch"),
        "public_jwk_url": our_url("lti:keys"),
        "scopes": [MEMBERSHIPS_SCOPE],
        "custom_fields": CUSTOM_FIELDS,
        "extensions": [extension | {"settings": shown}],
    }
