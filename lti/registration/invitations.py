"""Registration URLs. Whoever holds one may register one platform, so each expires and serves once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from lti.addresses import our_url
from lti.claims import Refused
from lti.registration.models import Invitation
from proctoring.people.models import Platform
from proctoring.vault.tokens import digest_of, new_secret

LIFE = timedelta(hours=24)
"""The LMS's administrator is often another person, who gets the URL by mail."""


def invite(platform: Platform | None = None) -> tuple[str, datetime]:
    """The URL, and when it expires."""
    now, secret = timezone.now(), new_secret()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Invitation.objects.create(digest=digest_of(secret), platform=platform, expires_at=now + LIFE)
    return our_url("registration:register", secret), now + LIFE


@contextmanager
def redeeming(secret: str) -> Iterator[Invitation]:
    """Uses the invitation up, unless the block fails: the administrator then mends the cause and pastes it again."""
    same = Invitation.objects.filter(digest=digest_of(secret))
    if not same.filter(in_use=False, expires_at__gt=timezone.now()).update(in_use=True):
        raise Refused(_("This registration URL has been used already, or has expired. Make a new one in Sameface."))
    try:
        yield same.get()
        same.delete()
    finally:
        same.update(in_use=False)
