from datetime import timedelta

from django.conf import settings
from django.db.models import Q

from proctoring.vault.rules import Transient
from sameface.submissions.models import Submission

_SESSION_LIFE = timedelta(seconds=settings.SESSION_COOKIE_AGE)

RULES = [Transient(Submission, lambda cutoffs: Q(created_at__lt=cutoffs.now - _SESSION_LIFE))]
