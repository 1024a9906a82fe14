"""How a quiz is held shut is each LMS's own business. `lti` registers its gates here."""

from collections.abc import Mapping
from typing import Any, Protocol

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Attempt


class Gate(Protocol):
    script: str
    """The static ES module that opens the quiz in the browser. `static/js/gates/shell.js` shows its shape."""
    template: str
    """What that module shows beside the self-view during the quiz, or "" for nothing."""

    def page_settings(self, arrival: Arrival) -> Mapping[str, Any]:
        """What that module needs before the check. Nothing in it may open the quiz."""

    def admit(self, attempt: Attempt, arrival: Arrival) -> Mapping[str, Any]:
        """What that module needs to open the quiz. Called whenever a sitting opens or resumes."""

    def lease(self, attempt: Attempt, arrival: Arrival) -> str | None:
        """None where the LMS takes no leases."""


GATES: dict[str, Gate] = {}
