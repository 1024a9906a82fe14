"""Makes a case file in a process of its own. A long one takes more time and memory than live sockets can spare.

That process imports this module before Django is set up, so the other imports wait.
"""

import logging
import multiprocessing
import signal
from multiprocessing.connection import Connection
from uuid import UUID

import django
from django.conf import settings
from django.utils import timezone, translation

log = logging.getLogger(__name__)

DEADLINE_SECONDS = 600


def print_case_file(attempt_id: UUID, reader_id: int) -> bytes:
    """In the active language and time zone."""
    asked = attempt_id, reader_id, translation.get_language() or "", timezone.get_current_timezone_name()
    if settings.SAMEFACE_EMBEDDED:
        return bytes(_write(*asked))
    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("spawn").Process(target=_send, args=[theirs, *asked], daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            return ours.recv_bytes()
        finally:
            process.join()


def _send(pipe: Connection, attempt_id: UUID, reader_id: int, language: str, zone: str) -> None:
    signal.alarm(DEADLINE_SECONDS)
    django.setup()
    try:
        pipe.send_bytes(_write(attempt_id, reader_id, language, zone))
    except Exception:
        log.exception("A case file was not made")


def _write(attempt_id: UUID, reader_id: int, language: str, zone: str) -> bytearray:
    from proctoring.attempts.models import Attempt
    from proctoring.languages.readers import Reader
    from proctoring.people.models import Person
    from proctoring.review.case_file import write_case_file

    with Reader.of([language], zone).reading():
        return write_case_file(Attempt.objects.get(pk=attempt_id), Person.objects.get(pk=reader_id))
