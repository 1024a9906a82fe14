"""1EdTech Proctoring Services, and the shell and leases that `docs/gate-protocol.md` adds to it."""

import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from lti import claims as names
from lti.claims import Claims, Launch, Refused
from lti.handover import ticket_for
from lti.keys import tool_signer
from lti.models import Registration, origin_of
from lti.signing import Signer
from proctoring.attempts.arrivals import remember_arrival
from proctoring.attempts.models import Attempt
from proctoring.vault.tokens import digest_of
from proctoring.web.student.sitting import sit
from proctoring.workflows.lms_events import attempt_to_sit, confirm, note_exam

LEASE_SECONDS = 60
START_SECONDS = 600


def sign_lease(signer: Signer, client_id: str, issuer: str, attempt: Attempt, lms_session: str) -> str:
    lease = {names.MESSAGE_TYPE: "SamefaceLease", "session": lms_session}
    return signer.sign(_about(client_id, issuer, attempt) | lease, LEASE_SECONDS)


def needs_no_cookie(claims: Claims) -> bool:
    """A shell that names its browser is answered with the page itself, which then relies on its token alone."""
    return bool(claims.text(names.SHELL, "browser"))


def start_proctoring(request: HttpRequest, launch: Launch) -> HttpResponse:
    claims, shell = launch.claims, names.SHELL in launch.claims.raw
    if launch.acting:
        return sit(request) if needs_no_cookie(claims) else redirect("student:practise")  # which explains why not
    details = {
        "issuer": launch.registration.issuer,
        "client_id": launch.registration.client_id,
        "deployment": claims.text(names.DEPLOYMENT),
        "number": claims.raw[names.ATTEMPT_NUMBER],
        "session_data": claims.required(names.SESSION_DATA, longest=4000),
        "start_url": claims.address(names.START_URL),
        "shell_origin": _shell_origin(launch.registration, claims) if shell else "",
    }
    lms_session = claims.required(names.SHELL, "session") if shell else ""
    link = claims.required(names.RESOURCE_LINK, "id"), claims.text(names.RESOURCE_LINK, "title")
    attempt = attempt_to_sit(note_exam(launch.course, *link), launch.person, claims.number(names.ATTEMPT_NUMBER))
    device = digest_of(claims.text(names.SHELL, "browser"))[:32] if needs_no_cookie(claims) else ""
    remember_arrival(request.session, attempt, "shell" if shell else "standard", lms_session, details, device)
    if not device:
        return redirect("student:sit", attempt.pk)
    request.session.save()  # for the page's token to name it
    return sit(request, attempt.pk)


def end_assessment(request: HttpRequest, launch: Launch) -> HttpResponse:
    claims = launch.claims
    attempts = launch.person.attempts.filter(number=claims.number(names.ATTEMPT_NUMBER))
    if exam_id := claims.text(names.RESOURCE_LINK, "id"):
        attempts = attempts.filter(exam__lms_id=exam_id)
    attempt = attempts.order_by("created_at").last()
    if attempt and attempt.ended_at is None:
        attempt = confirm(attempt, ended_at=timezone.now())
    if attempt and needs_no_cookie(claims):
        if request.path == reverse("lti:window"):
            return redirect("student:attempt", attempt.pk)
        return render(
            request,
            "student/ended.html",
            {
                "attempt": attempt,
                "ticket": ticket_for(launch.registration, claims),
                "shell_origin": _shell_origin(launch.registration, claims),
            },
        )
    back = claims.text(names.PRESENTATION, "return_url")
    leaves = names.SHELL not in claims.raw and urlsplit(back).scheme in {"http", "https"}
    return render(request, "student/ended.html", {"attempt": attempt, "return_url": back if leaves else ""})


def _about(client_id: str, issuer: str, attempt: Attempt) -> dict[str, Any]:
    return {
        "iss": client_id,
        "aud": issuer,
        "sub": attempt.person.subject,
        names.RESOURCE_LINK: {"id": attempt.exam.lms_id},
        names.ATTEMPT_NUMBER: attempt.number,
    }


def sign_start(attempt: Attempt, launch: Mapping[str, Any]) -> str:
    start = {
        "nonce": secrets.token_hex(16),
        names.MESSAGE_TYPE: "LtiStartAssessment",
        names.VERSION: "1.3.0",
        names.DEPLOYMENT: launch["deployment"],
        names.ATTEMPT_NUMBER: launch["number"],
        names.SESSION_DATA: launch["session_data"],
        names.PROCTORING + "end_assessment_return": True,
    }
    return tool_signer().sign(_about(launch["client_id"], launch["issuer"], attempt) | start, START_SECONDS)


def _shell_origin(registration: Registration, claims: Claims) -> str:
    origin = origin_of(claims.required(names.SHELL, "origin"))
    if origin not in registration.platform.origins:
        raise Refused(_("The page round Sameface is not at this platform's registered address."))
    return origin
