"""Makes a case file in a process of its own. A long one takes more time and memory than live sockets can spare."""

import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor

import django
from django.conf import settings

from proctoring.attempts.models import Attempt
from proctoring.people.models import Person

DEADLINE_SECONDS = 600


def print_case_file(attempt: Attempt, reader: Person) -> bytes:
    if settings.SAMEFACE_EMBEDDED:
        return _write(attempt, reader)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), django.setup) as process:
        process.submit(signal.alarm, DEADLINE_SECONDS)
        return process.submit(_write, attempt, reader).result()


def _write(attempt: Attempt, reader: Person) -> bytes:
    from proctoring.review.case_file import write_case_file  # slow to import, and seldom needed

    return write_case_file(attempt, reader)
