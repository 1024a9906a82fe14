"""Records which seconds had a frame, apart from the workers, so that their failure cannot look like a gap."""

import time
from collections import Counter
from collections.abc import Collection, Mapping

from django.db import transaction

from proctoring.attempts.models import Heard, Sitting
from proctoring.attempts.outages import beat
from proctoring.attempts.rules import RULES
from proctoring.live.threads import in_thread
from proctoring.workflows.browsers import note_still_here

STALL_SECONDS = 3
LATELY_SECONDS = 15
"""A sitting that was heard this lately is one whose frames we should be taking."""


class Recorder:
    def __init__(self) -> None:
        self._unsaved: dict[tuple[int, int], int] = {}
        self._heard_to: dict[int, int] = {}
        self._first, self._ticked_at = True, time.time()
        self.browsers = Counter[int]()
        """How many sockets each `Browser` has in this process."""

    def note(self, sitting_id: int, start: int, end: int) -> None:
        self._check_clock()  # after a stall, frames may be read before the next tick
        self._unsaved[sitting_id, start] = self._heard_to[sitting_id] = end

    def take_blame(self, heard_to: Mapping[int, int] | None = None) -> None:
        """We have not been listening to these sittings, or to any. Until they can be back, their silence is ours."""
        for sitting_id, second in (heard_to or self._heard_to).items():
            self._unsaved[sitting_id, second] = max(second, int(time.time())) + RULES.reconnect_seconds

    async def notice_stall(self) -> None:
        """Called every second. The heartbeat cannot show a stall, since another process keeps it going."""
        self._check_clock()
        self._heard_to = {pk: end for pk, end in self._heard_to.items() if end > self._ticked_at - LATELY_SECONDS}

    def _check_clock(self) -> None:
        was, self._ticked_at = self._ticked_at, time.time()
        if self._ticked_at - was > STALL_SECONDS:
            self.take_blame()

    async def save(self) -> None:
        """What cannot be saved now stays for the next time."""
        runs, self._unsaved = self._unsaved, {}
        try:
            await in_thread(_save, runs, list(self.browsers), self._first)
            self._first = False
        except BaseException:
            self._unsaved = runs | self._unsaved
            raise


@transaction.atomic
def _save(runs: dict[tuple[int, int], int], browser_ids: Collection[int], first: bool) -> None:
    existing = set(Sitting.objects.filter(pk__in={sitting for sitting, _ in runs}).values_list("pk", flat=True))
    rows = [Heard(sitting_id=pk, start=start, end=end) for (pk, start), end in sorted(runs.items()) if pk in existing]
    Heard.objects.bulk_create(rows, update_conflicts=True, unique_fields=["sitting", "start"], update_fields=["end"])
    note_still_here(browser_ids)
    beat(int(time.time()), first)
