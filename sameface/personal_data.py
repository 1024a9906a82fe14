"""The models of Django and of other libraries."""

from axes.models import AccessAttempt
from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Q

from proctoring.vault.rules import Impersonal, Transient

_ACCOUNTS = ("auth", "contenttypes", "otp_totp", "axes")

RULES = [
    # An administrator's account is not an LMS's user, and stays until it is deleted.
    Impersonal(tuple(model for label in _ACCOUNTS for model in apps.get_app_config(label).get_models())),
    Transient(AccessAttempt, lambda cutoffs: Q(attempt_time__lt=cutoffs.now - settings.AXES_COOLOFF_TIME)),
    Transient(Session, lambda cutoffs: Q(expire_date__lt=cutoffs.now)),
]
