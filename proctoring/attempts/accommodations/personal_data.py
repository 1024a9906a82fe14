from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.accommodations.models import WaitingAccommodation
from proctoring.vault.rules import Personal

RULES = [
    Personal(
        WaitingAccommodation,
        _("Accommodations that await a first visit"),
        number="student_number",
        platform="platform",
        never_held=True,
        expires=lambda cutoffs: Q(created_at__lt=cutoffs.record),
    )
]
