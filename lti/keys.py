"""Sameface's own signing keys. A new one is published before it signs, and an old one after it has stopped."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from lti.models import SigningKey
from lti.signing import Signer

OVERLAP = timedelta(days=2)
"""Longer than an LMS keeps a fetched key set, and than any token lives."""


def tool_signer() -> Signer:
    key = _in_use(timedelta()).last() or _add_key(timedelta())
    return Signer(key.kid, bytes(key.private_pem))


def published_signers() -> list[Signer]:
    tool_signer()
    keys = SigningKey.objects.exclude(pk__in=retired_keys())
    return [Signer(kid, bytes(pem)) for kid, pem in keys.values_list("kid", "private_pem")]


def retired_keys() -> QuerySet[SigningKey]:
    """Those whose successor has signed for the whole overlap."""
    return SigningKey.objects.filter(used_from__lt=_in_use(OVERLAP).reverse().values("used_from")[:1])


def rotate_signing_key(at_once: bool = False) -> SigningKey:
    """`at_once` is for a key that has leaked: every other key is gone from now."""
    if at_once:
        key = _add_key(timedelta())
        SigningKey.objects.exclude(pk=key.pk).delete()
        return key
    tool_signer()
    return _add_key(OVERLAP)


def _in_use(for_at_least: timedelta) -> QuerySet[SigningKey]:
    return SigningKey.objects.filter(used_from__lte=timezone.now() - for_at_least).order_by("used_from")


def _add_key(wait: timedelta) -> SigningKey:
    signer = Signer.generate()
    return SigningKey.objects.create(kid=signer.kid, private_pem=signer.private_pem, used_from=timezone.now() + wait)
