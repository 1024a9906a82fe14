"""What is particular to Moodle. The plugin in `moodle/` speaks the shell gate, so there is no gate of its own here."""

import time
from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import urlencode

import requests
from django.conf import settings
from django.utils.translation import gettext as _

from lti import outbound
from lti.adapters.standard import SetupStep, StandardAdapter
from lti.addresses import our_url
from lti.claims import CUSTOM, Claims
from lti.group_claims import GROUPS, entries_in, ids_in, limit_in
from lti.models import Registration
from proctoring.attempts.models import Attempt
from proctoring.people.groups import GroupLimit

PLUGIN = "/mod/quiz/accessrule/sameface"
CLOCK_TOLERANCE_SECONDS = 20
"""A lease has 40 s to spare when it is renewed, and the plugin refuses one dated over 30 s ahead."""


class MoodleAdapter(StandardAdapter):
    """Moodle's own launches hide both "Log in as" and non-editing teachers, so only the plugin's are believed."""

    def may_manage(self, claims: Claims) -> bool:
        return claims.text(CUSTOM, "sameface_manage") == "true"

    def is_acting(self, claims: Claims) -> bool:
        return claims.text(CUSTOM, "sameface_acting") != "false"

    def groups(self, claims: Claims) -> Collection[str] | None:
        return ids_in(entries_in(claims.raw[GROUPS]).get("in")) if GROUPS in claims.raw else None

    def limit(self, claims: Claims) -> GroupLimit:
        if GROUPS in claims.raw:
            return limit_in(claims.raw[GROUPS])
        # By default, Moodle lets editing teachers see every group, and nobody else.
        return GroupLimit(None if self.may_manage(claims) else [])

    def review_url(self, registration: Registration, attempt: Attempt) -> str:
        # A reopened attempt's id has a suffix.
        return f"{registration.issuer}/mod/quiz/review.php?{urlencode({'attempt': attempt.lms_id.split('-')[0]})}"

    def way_to_attempts(self) -> str:
        # A Moodle course has a link to Sameface only if a teacher has added one.
        # Students
        return _("press “My attempts” on the quiz's page, or “My attempts in Sameface” on the profile page in Moodle")

    def how_to_practise(self) -> str:
        # Students
        return _("Open the quiz's page, and press “Practise the identity check”.")

    def recognises(self, auth_url: str) -> bool:
        return auth_url.endswith("/mod/lti/auth.php")

    def tool_configuration(self) -> dict[str, Any]:
        # The plugin knows Sameface among the site's tools by this parameter. It sends the zone itself, for
        # Moodle's variable is 99 where a user keeps the server's.
        return super().tool_configuration() | {"custom_parameters": {"sameface_reports": our_url("lti:reports")}}

    def complete(self, registration: Registration) -> None:
        registration.gate_auth_url = f"{registration.issuer}{PLUGIN}/auth.php"

    def steps(self, registration: Registration) -> Iterator[SetupStep]:
        status = _plugin_status(registration)
        yield SetupStep(
            _("The quiz access plugin is installed"),
            "active" in status,
            _("In Moodle, install quizaccess_sameface.zip under Site administration › Plugins › Install plugins."),
        )
        yield SetupStep(
            _("The tool is active in Moodle"),
            status.get("active") is True,
            _(
                "Under Site administration › Plugins › Activity modules › External tool › Manage tools, press Activate "
                "on Sameface. A tool that was added by hand needs the custom parameter sameface_reports=%(url)s."
            )
            % {"url": our_url("lti:reports")},
        )
        yield SetupStep(
            _("Moodle's server can reach Sameface"),
            status.get("reachable") is True,
            _(
                "Under Site administration › General › Security › HTTP security, take the address of %(url)s, and no "
                "other, off the cURL blocked hosts, and allow its port. Then check the firewall and the certificate."
            )
            % {"url": settings.SAMEFACE_URL},
        )
        yield SetupStep(
            _("The two servers' clocks agree"),
            isinstance(status.get("time"), int) and abs(status["time"] - time.time()) <= CLOCK_TOLERANCE_SECONDS,
            _("Keep both on network time. If they differ by much, leases are out of date when they arrive."),
        )
        yield SetupStep(
            _("The plugin tells Sameface of groups"),
            status.get("groups") is True,
            _(
                "Upgrade quizaccess_sameface. This version still holds quizzes shut, but says nothing of groups, so "
                "non-editing teachers see no results."
            ),
        )
        yield SetupStep(
            _("The plugin tells Sameface of coming exams"),
            status.get("times") is True,
            _(
                "Upgrade quizaccess_sameface. This version still holds quizzes shut, but sends no dates or class "
                "lists, and has no outage switch."
            ),
        )
        yield SetupStep(
            _("Moodle's cron is running"),
            status.get("cron") is True,
            _(
                "Run Moodle's cron every minute. It ends the access of staff who have left, passes on officers' "
                "questions, and delivers the reports that Sameface missed while it was down."
            ),
        )


def _plugin_status(registration: Registration) -> dict[str, Any]:
    """Empty if no plugin answers."""
    try:
        with outbound.Session() as session:
            url = f"{registration.issuer}{PLUGIN}/status.php"
            return {**session.get(url, params={"client_id": registration.client_id}).json()}
    except (requests.RequestException, TypeError):
        return {}
