"""The practice LMS's half of LTI and of `docs/gate-protocol.md`."""

import time
from functools import cache
from typing import Any

import jwt
import requests
from django.conf import settings
from django.utils.crypto import salted_hmac

from lti import claims as names
from lti.claims import Claims
from lti.signing import Signer
from sameface.demo.identity import CLIENT_ID, COURSE, DEPLOYMENT_ID, User
from sameface.demo.models import PlatformKey, PracticeQuiz, QuizAttempt, UnsentReport

TIMEOUT_SECONDS = 5


def issuer() -> str:
    return f"{settings.SAMEFACE_PRACTICE_URL}/practice"


def signer() -> Signer:
    key = PlatformKey.objects.first() or PlatformKey.objects.create(**vars(Signer.generate()))
    return Signer(key.kid, bytes(key.private_pem))


def launch_token(user: User, session: str, hint: str, nonce: str) -> str:
    """`hint` is `course`, `results:QUIZ`, `start:SUBMISSION` or `end:SUBMISSION`."""
    kind, _, pk = hint.partition(":")
    message: dict[str, Any] = {names.MESSAGE_TYPE: "LtiResourceLinkRequest", names.RESOURCE_LINK: {"id": "sameface"}}
    if kind == "results":
        quiz = PracticeQuiz.objects.get(pk=pk)
        message[names.CUSTOM] = {"sameface_exam": quiz.link["id"], "sameface_exam_title": quiz.title}
    elif kind in {"start", "end"}:
        submission = QuizAttempt.objects.get(pk=pk, subject=user.subject, submitted_at__isnull=kind == "start")
        message = _about(submission) | {
            names.MESSAGE_TYPE: "LtiStartProctoring" if kind == "start" else "LtiEndAssessment",
            names.START_URL: f"{issuer()}/submissions/{submission.pk}/start/",
            names.SESSION_DATA: _session_data(submission, session),
            names.SHELL: {"origin": settings.SAMEFACE_PRACTICE_URL, "session": session, "browser": session},
        }
    person = {
        "sub": user.subject,
        "name": user.name,
        "email": f"{user.subject}@example.org",
        names.ROLES: user.lti_roles,
        names.LTI + "lis": {
            "person_sourcedid": user.subject.partition("-")[2].zfill(6) if user.role == "student" else ""
        },
    }
    return _sign({"nonce": nonce, names.VERSION: "1.3.0", **person, **message})


def accept_start(submission: QuizAttempt, session: str, token: str) -> bool:
    claims = _from_tool(token, "LtiStartAssessment", submission)
    if claims is None or claims.text(names.SESSION_DATA) != _session_data(submission, session):
        return False
    if submission.started_at is None:
        submission.started_at = int(time.time())
        submission.save(update_fields=["started_at"])
        report("started", _about(submission), at=submission.started_at)
    return True


def accept_lease(submission: QuizAttempt, session: str, token: str) -> bool:
    claims = _from_tool(token, "SamefaceLease", submission)
    if claims is None or claims.text("session") != session:
        return False
    submission.lease_session, submission.lease_expires_at = session, claims.time("exp")
    submission.save(update_fields=["lease_session", "lease_expires_at"])
    return True


def is_open(submission: QuizAttempt, session: str) -> bool:
    """On a stale lease, Sameface is asked. A refusal covers the quiz, and no answer lets a started attempt go on."""
    if not submission.quiz.proctored:
        return True
    if submission.started_at is None:
        return False
    if submission.lease_session == session and submission.lease_expires_at > time.time():
        return True
    answer = _post({**_about(submission), "event": "lease", "session": session})
    if answer is None:
        return submission.lease_session == session
    return accept_lease(submission, session, answer.get("lease") or "")


def report_end(submission: QuizAttempt) -> None:
    report("ended", _about(submission), at=submission.submitted_at, started_at=submission.started_at)


def report(event: str, about: dict[str, Any], **more: Any) -> None:
    UnsentReport.objects.create(claims={**about, "event": event, "at": int(time.time()), **more})
    send_reports()


def send_reports() -> None:
    for unsent in UnsentReport.objects.order_by("pk"):
        if _post(unsent.claims) is None:
            return
        unsent.delete()


def _about(submission: QuizAttempt) -> dict[str, Any]:
    return {
        "sub": submission.subject,
        "attempt_id": str(submission.pk),
        names.RESOURCE_LINK: submission.quiz.link,
        names.ATTEMPT_NUMBER: submission.number,
    }


def _session_data(submission: QuizAttempt, session: str) -> str:
    return salted_hmac("practice start", f"{submission.pk} {session}", algorithm="sha256").hexdigest()


def _sign(claims: dict[str, Any]) -> str:
    return signer().sign(
        {"iss": issuer(), "aud": CLIENT_ID, names.DEPLOYMENT: DEPLOYMENT_ID, names.CONTEXT: COURSE, **claims}
    )


def _post(claims: dict[str, Any]) -> dict[str, Any] | None:
    """None if Sameface is down."""
    form = {"JWT": _sign({names.MESSAGE_TYPE: "SamefaceReport", **claims})}
    try:
        response = requests.post(f"{settings.SAMEFACE_URL}/lti/reports/", form, timeout=TIMEOUT_SECONDS)
        return response.json() if response.status_code < 500 else None
    except requests.RequestException:
        return None


@cache
def _tool_keys() -> jwt.PyJWKClient:
    return jwt.PyJWKClient(f"{settings.SAMEFACE_URL}/lti/keys/", timeout=TIMEOUT_SECONDS)


def _from_tool(token: str, message_type: str, submission: QuizAttempt) -> Claims | None:
    try:
        key = _tool_keys().get_signing_key_from_jwt(token)
        claims = Claims(jwt.decode(token, key, ["RS256"], {"require": ["exp"]}, audience=issuer(), issuer=CLIENT_ID))
    except jwt.PyJWTError:
        return None
    said = [
        claims.text(*path)
        for path in ([names.MESSAGE_TYPE], ["sub"], [names.RESOURCE_LINK, "id"], [names.ATTEMPT_NUMBER])
    ]
    expected = [message_type, submission.subject, submission.quiz.link["id"], str(submission.number)]
    return claims if said == expected else None
