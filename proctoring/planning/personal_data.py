from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from proctoring.planning.models import LATELY, ListArrival, PracticeRun, Reminder, ReminderSettings, WorkerCount
from proctoring.vault.rules import Impersonal, Personal

RULES = [
    Impersonal((ListArrival, ReminderSettings, WorkerCount)),
    Personal(
        PracticeRun,
        _("Last check passed, in practice or in a quiz"),
        never_held=True,
        expires=lambda cutoffs: Q(passed_at__lt=cutoffs.now - LATELY),
    ),
    Personal(
        Reminder,
        _("Reminders"),
        never_held=True,
        expires=lambda cutoffs: Q(asked_at__lt=cutoffs.record),
        context=("exam__title",),
    ),
]
