"""What a launch leaves in the session for the student's page, and the token that hands it on to the socket."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any
from uuid import UUID

from django.contrib.sessions.backends.base import SessionBase

from proctoring.attempts.models import Attempt
from proctoring.vault.sessions import SessionStore
from proctoring.vault.tokens import open_token, seal_token

REMEMBERED_ARRIVALS = 5


@dataclass(frozen=True)
class Arrival:
    person_id: int
    device: str
    attempt_id: UUID | None = None
    """None for a practice run."""
    gate: str = ""
    """The standard adapter's "standard" or "shell", or the name of an adapter with a gate of its own."""
    lms_session: str = ""
    launch: Mapping[str, Any] = field(default_factory=dict)
    """Whatever the gate needs to open the quiz."""


def remember_arrival(
    session: SessionBase, attempt: Attempt, gate: str, lms_session: str, launch: Mapping, device: str = ""
) -> None:
    """`device` is the LMS's name for the browser, where the session may not outlast the page."""
    arrival = asdict(Arrival(attempt.person_id, device or session["device"], None, gate, lms_session, launch))
    earlier = [pair for pair in session.get("arrivals", []) if pair[0] != str(attempt.pk)]
    session["arrivals"] = [*earlier, [str(attempt.pk), arrival]][-REMEMBERED_ARRIVALS:]


def arrival_in(session: SessionBase, attempt_id: UUID | None) -> Arrival | None:
    if "person" not in session or session["acting"]:
        return None
    if attempt_id is None:
        return Arrival(session["person"], session["device"])
    stored = dict(session.get("arrivals", [])).get(str(attempt_id))
    return Arrival(**stored | {"attempt_id": attempt_id}) if stored else None


def socket_token(session: SessionBase, scope: object) -> str:
    """Opens one socket path, and dies with the session, as when the next student uses the laptop."""
    return seal_token(f"socket {scope}", str(session.session_key))


def session_for(token: str, scope: object) -> SessionBase | None:
    key = open_token(f"socket {scope}", token)
    return SessionStore(key) if key else None
