"""Records which seconds had a frame, apart from the workers, so that their failure cannot look like a gap."""

import time
from collections import Counter
from collections.abc import Collection

from django.db import transaction

from proctoring.attempts.models import Heard, Sitting
from proctoring.attempts.outages import beat
from proctoring.live.threads import in_thread
from proctoring.workflows.browsers import note_still_here


class Recorder:
    def __init__(self) -> None:
        self._unsaved: dict[tuple[int, int], int] = {}
        self._first = True
        self.browsers = Counter[int]()
        """How many sockets each `Browser` has in this process."""

    def note(self, sitting_id: int, start: int, end: int) -> None:
        self._unsaved[sitting_id, start] = end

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
