"""Renews the leases of one web process's students together, in two queries however many they are."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.gates import gate_of
from proctoring.attempts.models import Sitting
from proctoring.live.threads import in_thread
from proctoring.workflows.sittings import allows_lease
from proctoring.workflows.stages import EntryState

RENEW_SECONDS = 1.0
"""A lease has 40 s to spare when the page asks for the next."""


class Asking(NamedTuple):
    arrival: Arrival
    place: EntryState
    just_heard: bool


def leases_for(asking: Sequence[Asking]) -> list[str | None]:
    """Each is None if it is refused, and empty if its LMS takes none."""
    attempts = [place.attempt for _, place, _ in asking if place.attempt and place.sitting]
    sittings = {
        (sitting.attempt_id, sitting.lms_session, sitting.device): sitting
        for sitting in Sitting.objects.filter(attempt__in=attempts, closed_at=None)
    }
    one_of_each = {arrival.gate: arrival for arrival, _, _ in asking}
    gates = {name: gate_of(arrival) for name, arrival in one_of_each.items()}

    def lease(arrival: Arrival, place: EntryState, just_heard: bool) -> str | None:
        if not (place.attempt and place.sitting):
            return None
        sitting = sittings.get((place.attempt.pk, arrival.lms_session, arrival.device))
        if not (sitting and allows_lease(sitting, just_heard)):
            return None
        return gates[arrival.gate].lease(place.attempt, arrival) or ""

    return [lease(*each) for each in asking]


class Leases:
    def __init__(self) -> None:
        self._waiting: dict[asyncio.Future[str | None], Asking] = {}

    def renew(self, asking: Asking) -> asyncio.Future[str | None]:
        answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._waiting[answer] = asking
        return answer

    async def tick(self) -> None:
        waiting, self._waiting = self._waiting, {}
        try:
            leases = await in_thread(leases_for, list(waiting.values())) if waiting else []
        except Exception as error:
            for answer in waiting:
                if not answer.done():
                    answer.set_exception(error)
            return
        for answer, lease in zip(waiting, leases, strict=True):
            if not answer.done():  # or its socket has closed
                answer.set_result(lease)
