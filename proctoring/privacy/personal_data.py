from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from proctoring.privacy.models import ExpiryWarning, JobRun, PrivacySettings, Request
from proctoring.vault.rules import Impersonal, Personal

RULES = [
    Impersonal((PrivacySettings, JobRun)),
    Personal(ExpiryWarning, _("Warnings before deletion"), person="attempt__person", attempt="attempt"),
    Personal(
        Request,
        _("Withdrawals and erasures"),
        platform="platform",
        pseudonymous=True,
        expires=lambda cutoffs: Q(completed_at__lt=cutoffs.audit),
    ),
]
