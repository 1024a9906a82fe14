"""Sameface's own signing keys."""

from django.utils import timezone

from lti.models import SigningKey
from lti.signing import Signer


def tool_signer() -> Signer:
    key = SigningKey.objects.filter(used_from__lte=timezone.now()).order_by("used_from").last()
    if key is None:
        signer = Signer.generate()
        key = SigningKey.objects.create(kid=signer.kid, private_pem=signer.private_pem)
    return Signer(key.kid, bytes(key.private_pem))


def published_signers() -> list[Signer]:
    tool_signer()
    return [Signer(kid, bytes(pem)) for kid, pem in SigningKey.objects.values_list("kid", "private_pem")]
