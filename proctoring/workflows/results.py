"""What follows any change to an attempt's record."""

from uuid import UUID

from django.db import transaction

from proctoring.attempts.models import Attempt
from proctoring.attempts.results import derive_result, lock
from proctoring.review.cases import note_result
from proctoring.workflows.notifications import tell_boards


@transaction.atomic
def refresh_result(attempt_id: UUID) -> Attempt:
    """Derives the result again, brings its case up to date, and has the live board drawn anew."""
    attempt = lock(attempt_id)
    upgraded = attempt.outdated
    derive_result(attempt)
    note_result(attempt, reopens=not upgraded)
    tell_boards(attempt.exam_id)
    return attempt
