"""Expiring links. The secret follows the "#", which a browser sends to no server, log or referrer."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from proctoring.attempts.models import Attempt
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Person
from proctoring.review.models import Link
from proctoring.vault.tokens import digest_of, new_secret

LIFETIME = timedelta(days=14)


def make_link(attempt: Attempt) -> tuple[str, Link]:
    secret = new_secret()
    link = Link.objects.create(attempt=attempt, digest=digest_of(secret), expires_at=timezone.now() + LIFETIME)
    return f"{settings.SAMEFACE_URL}{reverse('student:link')}#{secret}", link


@transaction.atomic
def replace_links(attempt: Attempt, officer: Person) -> tuple[str, Link]:
    """Also the remedy for a link that went astray."""
    attempt.links.all().delete()
    record(officer, Action.MADE_LINK, attempt, subject=attempt.person)
    return make_link(attempt)


def live_links() -> QuerySet[Link]:
    return Link.objects.filter(expires_at__gt=timezone.now())


def find_link(typed: str) -> Link | None:
    """From the whole address, or its secret alone."""
    return live_links().filter(digest=digest_of(typed.rpartition("#")[2])).select_related("attempt__person").first()


def forget_expired_links() -> None:
    Link.objects.filter(expires_at__lte=timezone.now()).delete()
