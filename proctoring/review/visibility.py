"""When an attempt is over, so that it can be decided and its student may read it."""

from datetime import timedelta

from django.utils import timezone

from proctoring.attempts.models import Attempt
from proctoring.review.models import Decision

QUIET_BEFORE_ENDED = timedelta(days=3)
"""Some LMSs never report the end. Any sooner, a student could step out, see what was noticed, and go back in."""


def is_being_sat(attempt: Attempt) -> bool:
    return attempt.ended_at is None and attempt.sittings.filter(closed_at=None).exists()


def is_open_to_student(attempt: Attempt) -> bool:
    if attempt.ended_at:
        return True
    if is_being_sat(attempt):
        return False
    quiet_since = timezone.now() - QUIET_BEFORE_ENDED
    quiet = attempt.created_at < quiet_since and not attempt.sittings.filter(closed_at__gt=quiet_since).exists()
    return quiet or Decision.objects.filter(case=attempt.pk).exists()
