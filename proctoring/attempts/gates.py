"""What a sitting needs of an LMS's adapter, which alone knows how that LMS's quiz is held shut."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Attempt
from proctoring.people.adapters import adapter_named


@dataclass(frozen=True)
class GatePage:
    script: str
    """The static ES module that opens the quiz in the browser. `static/js/gates/shell.js` shows its shape."""
    settings: Mapping[str, Any]
    """What that module needs before the check. Nothing in it may open the quiz."""
    template: str = ""
    """What that module shows beside the self-view during the quiz, if anything."""


class Gate(Protocol):
    def gate_page(self, arrival: Arrival) -> GatePage:
        """The gate's part of the student's page."""

    def admit(self, attempt: Attempt, arrival: Arrival) -> Mapping[str, Any]:
        """What that page needs to open the quiz. Called whenever a sitting opens or resumes."""

    def lease(self, attempt: Attempt, arrival: Arrival) -> str | None:
        """A fresh lease, or None where the LMS takes none."""


def gate_of(arrival: Arrival) -> Gate:
    gate: Gate = adapter_named(arrival.gate)
    return gate
