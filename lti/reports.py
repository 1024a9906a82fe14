"""What a platform tells us server to server, as `docs/gate-protocol.md` lists."""

import json
import logging
from datetime import datetime, timedelta
from typing import Any

from celery.exceptions import SoftTimeLimitExceeded
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from lti import claims as names
from lti import profile_pictures
from lti.adapters.standard import adapter_of
from lti.claims import Claims, Refused
from lti.group_claims import GROUPS, limit_in
from lti.keys import tool_signer
from lti.models import Registration, WaitingReport
from lti.polls import answer_poll, take_roster, take_students, take_times
from lti.proctoring_services import sign_lease
from lti.verifying import audience_of, unverified, verify
from proctoring import access
from proctoring.attempts.models import Attempt, Exam, Result
from proctoring.attempts.timeline import moment_of
from proctoring.people.groups import set_groups
from proctoring.people.models import Course, Person, Role
from proctoring.people.visitors import Right, Visitor
from proctoring.workflows import lms_events
from proctoring.workflows.roster import note_course, note_person
from proctoring.workflows.sittings import is_leasable

log = logging.getLogger(__name__)

LONGEST_LIFE_SECONDS = 300
TRANSIT_SECONDS = 2
ABOUT_RUNNING_ATTEMPTS = {"switched", "scheduled", "opened", "site_opened", "deleted", "reset"}
"""These act on an exam or on its attempts that have not ended, and so must not overtake a report that waits."""


def take_report(token: str, in_a_rush: bool = False) -> dict[str, Any]:
    """In a rush, as when a timed quiz closes, a start or an end is only stored. Moodle waits just 5 s for each."""
    said = unverified(token)
    registration = Registration.objects.filter(issuer=Claims(said).text("iss"), client_id=audience_of(said)).first()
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
    now = timezone.now()
    if not (in_a_rush and registration.last_report_at and now - registration.last_report_at < timedelta(minutes=1)):
        Registration.objects.filter(pk=registration.pk).update(last_report_at=now)
    event, waiting = claims.text("event"), WaitingReport.objects.filter(registration=registration)
    # A gate that is put back holds at once, and again in its turn, in case a report that waits lifts it.
    shuts = event in {"opened", "site_opened"} and not claims.text("open_until")
    # The outage switch touches every running attempt, which may take longer than the platform waits.
    slow = (event == "site_opened" and not shuts) or (in_a_rush and event in {"started", "ended"})
    if slow or (event in ABOUT_RUNNING_ATTEMPTS and waiting.exists()):
        WaitingReport.objects.create(registration=registration, claims=json.dumps(claims.raw).encode(), received_at=now)
        if not shuts:
            return {}
    return _act(_Report(registration, claims, now))


def act_on_waiting_reports() -> None:
    """Acting twice does no harm. One that fails is tried again, and holds up no other."""
    for waiting in WaitingReport.objects.select_related("registration__platform").order_by("pk"):
        try:
            _act(_Report(waiting.registration, Claims(json.loads(bytes(waiting.claims))), waiting.received_at))
        except Refused as refusal:
            log.warning("A report from registration %s was refused: %s", waiting.registration_id, str(refusal))
        except SoftTimeLimitExceeded:
            raise
        except Exception:
            log.exception("A report was not acted on")
            continue
        waiting.delete()


class _Report:
    def __init__(self, registration: Registration, claims: Claims, received_at: datetime) -> None:
        self.registration, self.platform, self.claims = registration, registration.platform, claims
        self.received_at = received_at

    def second(self, name: str) -> int:
        """On our clock. Each try is signed afresh, so `iat` shows how far off the platform's is."""
        offset = int(self.received_at.timestamp()) - self.claims.time("iat")
        return self.claims.time(name) + (offset if abs(offset) > TRANSIT_SECONDS else 0)

    def moment(self, name: str) -> datetime | None:
        return moment_of(self.second(name)) if self.claims.text(name) else None

    @property
    def at(self) -> datetime:
        return moment_of(self.second("at"))

    def course(self) -> Course:
        return note_course(self.platform, self.claims.course_id, self.claims.text(names.CONTEXT, "title"))

    def quiz(self) -> tuple[str, str]:
        return self.claims.required(names.RESOURCE_LINK, "id"), self.claims.text(names.RESOURCE_LINK, "title")

    def exam(self, at: datetime | None = None) -> Exam:
        return lms_events.exam_at(self.course(), *self.quiz(), at or self.at)

    def actor(self) -> Person | None:
        subject = self.claims.text("by", "sub")
        return note_person(self.platform, subject[:255], self.claims.text("by", "name")) if subject else None

    def facts(self, *known: str) -> dict[str, Any]:
        """Only those that hold, so that a repeated report undoes no later one."""
        return {name: True for name in known if self.claims.text(name) == "true"}

    def counts(self) -> dict[str, int]:
        """The results of the quiz, as a member of staff with the stated groups would see them."""
        course = self.course()
        limits = {course.pk: limit_in(self.claims.raw.get(GROUPS))}
        reader = Visitor(Person(platform=self.platform), {course.pk: Role.ASSISTANT}, acting=True, limits=limits)
        seen = access.attempts(reader, Right.SEE_RESULTS).filter(exam__lms_id=self.quiz()[0])
        return dict(seen.exclude(result=Result.NOT_STARTED).values_list("result").annotate(Count("pk")))

    def bound_attempt(self) -> Attempt:
        person = note_person(self.platform, self.claims.required("sub"), self.claims.name)
        if (groups := adapter_of(self.registration).groups(self.claims)) is not None:
            set_groups(self.course(), {person.pk: groups})
        number, lms_id = self.claims.number(names.ATTEMPT_NUMBER), self.claims.required("attempt_id")
        return lms_events.reported_attempt(self.exam(self.moment("started_at")), person, number, lms_id)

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
            facts = report.facts("opened_to_all", "site_opened", "proctoring_off")
            lms_events.confirm(report.bound_attempt(), started_at=report.at, **facts)
        case "ended":
            ended, abandoned = report.bound_attempt(), claims.text("abandoned") == "true"
            # A start that is known was put on our clock as it stood then, and either clock may have moved since.
            started_at = None if ended.started_at else report.moment("started_at")
            facts = report.facts("site_opened")
            lms_events.confirm(ended, started_at=started_at, ended_at=report.at, abandoned=abandoned, **facts)
        case "saved_elsewhere" | "other_browser" as fact:
            if attempt := report.known_attempt():
                lms_events.confirm(attempt, started_at=None, ended_at=None, **{fact: True})
        case "lease":
            attempt, session = report.known_attempt(), claims.required("session")
            if attempt is None or not is_leasable(attempt, session):
                return {"lease": None}
            sender = report.registration
            return {"lease": sign_lease(tool_signer(), sender.client_id, sender.issuer, attempt, session)}
        case "outage":
            lms_events.note_outage(report.platform, report.second("at"), report.second("until"), report.known_attempt())
        case "switched":
            on, original = claims.text("enabled") == "true", claims.text("copied_from")
            exam = lms_events.switch_exam(report.course(), *report.quiz(), on, original, report.actor())
            take_times(exam, claims)
            if not on:
                lms_events.excuse_running(exam.attempts.all(), report.at, proctoring_off=True)
        case "scheduled":
            take_times(lms_events.note_exam(report.course(), *report.quiz()), claims)
        case "site_opened":
            lms_events.open_site(report.platform, report.at, report.moment("open_until"), report.actor())
        case "opened":
            lms_events.open_to_all(report.exam(), report.at, report.moment("open_until"), report.actor())
        case "deleted":
            lms_events.remove_exam(report.exam(), report.at, Exam.Removal.DELETED, report.actor())
        case "reset":
            lms_events.reset_exam(report.exam(), report.at, report.actor())
        case "counts":
            return {"counts": report.counts()}
        case "poll":
            return answer_poll(report.platform)
        case "picture":
            profile_pictures.take_report(report.platform, claims)
        case "roster":
            take_roster(report.course(), claims)
        case "students":
            take_students(report.course(), claims)
        case _:
            raise Refused(_("Sameface does not know this event."))
    return {}
