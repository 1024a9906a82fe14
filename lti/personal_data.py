from datetime import timedelta

from django.db.models import Q

from lti.keys import retired_keys
from lti.models import CourseServices, Deployment, Login, Registration, SigningKey, WaitingReport
from lti.registration.models import Invitation
from proctoring.vault.rules import Impersonal, Transient

RULES = [
    Impersonal((Registration, Deployment, CourseServices, Invitation)),
    Transient(Login, lambda cutoffs: Q(created_at__lt=cutoffs.now - timedelta(days=1))),
    Transient(WaitingReport, lambda cutoffs: Q(received_at__lt=cutoffs.now - timedelta(days=30))),
    Transient(SigningKey, lambda cutoffs: Q(pk__in=retired_keys())),
]
