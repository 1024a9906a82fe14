"""A key is written `id:base64`. The first of `SAMEFACE_KEYS` seals, and all of them open."""

import base64
import secrets
from functools import cache

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings


def new_key() -> str:
    return f"{secrets.token_hex(4)}:{base64.urlsafe_b64encode(AESGCM.generate_key(256)).decode()}"


def keyring() -> dict[bytes, AESGCM]:
    return _parse(tuple(settings.SAMEFACE_KEYS))


@cache
def _parse(keys: tuple[str, ...]) -> dict[bytes, AESGCM]:
    pairs = (key.strip().split(":") for key in keys)
    return {name.encode(): AESGCM(base64.urlsafe_b64decode(secret)) for name, secret in pairs}
