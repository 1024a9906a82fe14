"""Asks the database on a thread of its own, so that a probe is answered even while the database hangs."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from django.db import Error, close_old_connections

from proctoring.vault import spool
from sameface.health.jobs import Job, periodic_jobs

PATIENCE_SECONDS = 5
"""Half of the time that Caddy, Compose and Prometheus give a probe."""


@dataclass(frozen=True)
class Seen:
    jobs: list[Job]
    files_waiting: int


class DatabaseProbe:
    def __init__(self) -> None:
        self._thread, self._lock = ThreadPoolExecutor(1, thread_name_prefix="probe"), threading.Lock()
        self._answer: Future[Seen] | None = None
        self._deadline = 0.0

    def look(self) -> Seen | None:
        """None if it does not answer. Probes share a question, so once that is overdue they wait no longer."""
        with self._lock:
            if self._answer is None or self._answer.done():
                self._answer, self._deadline = self._thread.submit(_ask), time.monotonic() + PATIENCE_SECONDS
            answer, deadline = self._answer, self._deadline
        with suppress(Error, TimeoutError):
            return answer.result(deadline - time.monotonic())
        return None


def _ask() -> Seen:
    close_old_connections()
    return Seen(periodic_jobs(), spool.waiting().count())
