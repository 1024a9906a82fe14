"""What a platform tells us server to server, as `docs/gate-protocol.md` lists."""

import time
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from lti import claims as names
from lti.claims import Claims, Refused
from lti.models import Registration
from lti.proctoring_services import sign_lease
from lti.verifying import audience_of, unverified, verify
from proctoring.attempts.models import Attempt
from proctoring.attempts.timeline import moment_of
from proctoring.people.models import Course
from proctoring.workflows import lms_events
from proctoring.workflows.roster import note_course, note_person
from proctoring.workflows.sittings import is_leasable

LONGEST_LIFE_SECONDS = 300
TRANSIT_SECONDS = 2


def take_report(token: str) -> dict[str, Any]:
    said = unverified(token)
    registrations = Registration.objects.select_related("platform")
    registration = registrations.filter(issuer=Claims(said).text("iss"), client_id=audience_of(said)).first()
    if registration is None:
        raise Refused(_("This platform is not registered with Sameface."))
    claims = verify(token, registration)
    if (
        claims.text(names.MESSAGE_TYPE) != "SamefaceReport"
        or claims.time("exp") - claims.time("iat") > LONGEST_LIFE_SECONDS
    ):
        raise Refused(_("This is not a report that lasts five minutes at most."))
    if not registration.knows_deployment(claims.text(names.DEPLOYMENT)):
        raise Refused(_("This deployment of the tool is not registered with Sameface."))
    Registration.objects.filter(pk=registration.pk).update(last_report_at=timezone.now())
    return _act(_Report(registration, claims))


class _Report:
    def __init__(self, registration: Registration, claims: Claims) -> None:
        self.registration, self.platform, self.claims = registration, registration.platform, claims

    def second(self, name: str) -> int:
        """On our clock. Each try is signed afresh, so `iat` shows how far off the platform's is."""
        offset = int(time.time()) - self.claims.time("iat")
        return self.claims.time(name) + (offset if abs(offset) > TRANSIT_SECONDS else 0)

    def moment(self, name: str) -> datetime | None:
        return moment_of(self.second(name)) if self.claims.text(name) else None

    def course(self) -> Course:
        return note_course(self.platform, self.claims.course_id, self.claims.text(names.CONTEXT, "title"))

    def quiz(self) -> tuple[str, str]:
        return self.claims.required(names.RESOURCE_LINK, "id"), self.claims.text(names.RESOURCE_LINK, "title")

    def bound_attempt(self) -> Attempt:
        person = note_person(self.platform, self.claims.required("sub"), self.claims.name)
        number, lms_id = self.claims.number(names.ATTEMPT_NUMBER), self.claims.required("attempt_id")
        return lms_events.reported_attempt(lms_events.note_exam(self.course(), *self.quiz()), person, number, lms_id)

    def known_attempt(self) -> Attempt | None:
        if not self.claims.text("sub"):
            return None
        own = Attempt.objects.filter(person__platform=self.platform, person__subject=self.claims.text("sub"))
        same = own.filter(exam__lms_id=self.quiz()[0], number=self.claims.number(names.ATTEMPT_NUMBER))
        return same.select_related("person", "exam").order_by("created_at").last()


def _act(report: _Report) -> dict[str, Any]:
    claims = report.claims
    match claims.text("event"):
        case "started":
            lifted = claims.text("opened_to_all") == "true"
            lms_events.confirm(report.bound_attempt(), started_at=moment_of(report.second("at")), opened_to_all=lifted)
        case "ended":
            ended_at = moment_of(report.second("at"))
            abandoned = claims.text("abandoned") == "true"
            lms_events.confirm(
                report.bound_attempt(), started_at=report.moment("started_at"), ended_at=ended_at, abandoned=abandoned
            )
        case "saved_elsewhere":
            if attempt := report.known_attempt():
                lms_events.confirm(attempt, saved_elsewhere=True)
        case "lease":
            attempt, session = report.known_attempt(), claims.required("session")
            if attempt is None or not is_leasable(attempt, session):
                return {"lease": None}
            return {"lease": sign_lease(report.registration.client_id, report.registration.issuer, attempt, session)}
        case "outage":
            lms_events.note_outage(report.platform, report.second("at"), report.second("until"), report.known_attempt())
        case "switched":
            lms_events.switch_exam(
                report.course(), *report.quiz(), claims.text("enabled") == "true", claims.text("copied_from")
            )
        case _:
            raise Refused(_("Sameface does not know this event."))
    return {}
