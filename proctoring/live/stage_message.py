"""What a student's browser is told of where they stand, over its socket or without one."""

from typing import Any

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.gates import gate_of
from proctoring.attempts.models import Allowance, Check
from proctoring.languages.lazily import lazily
from proctoring.live.leases import Asking, leases_for
from proctoring.workflows.consent import notice_in_force
from proctoring.workflows.stages import EntryState, Stage


def stage_message(
    arrival: Arrival, place: EntryState, tried: Check | None = None, just_heard: bool = False
) -> dict[str, Any]:
    message = {
        "stage": place.stage,
        "notice": notice_in_force(place.person.platform).version if place.stage is Stage.CONSENT else None,
        "way_on": place.way_on if place.attempt or place.stage is Stage.STAFF else None,
        **waiting_rule(place),
        "may_try": place.may_try,
        "may_film": place.may_film,
        "may_flash": Allowance.NO_FLASH not in place.allowances,
        "tried": tried
        and {"passed": tried.passed, "enrolling": tried.enrolling, "why": lazily(lambda: tried.refusal_sentence)},
    }
    if place.attempt and place.sitting:
        return message | {
            "watched": place.sitting.watched,
            "excused": place.sitting.excused_at is not None,
            "admission": gate_of(arrival).admit(place.attempt, arrival),
            "lease": leases_for([Asking(arrival, place, just_heard)])[0],
        }
    return message


def waiting_rule(place: EntryState) -> dict[str, bool]:
    return {"waits": place.waits_for_staff, "started": place.waits_for_staff and place.may_have_started}
