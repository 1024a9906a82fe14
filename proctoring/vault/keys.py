"""A key is written `id:base64`. The first of `SAMEFACE_KEYS` seals, and all of them open."""

import base64
import re
import secrets
from functools import cache

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

KEY = re.compile(r"([\w-]{1,16}):([\w+/-]{43}=)", re.ASCII)


def new_key() -> str:
    return f"{secrets.token_hex(4)}:{base64.urlsafe_b64encode(AESGCM.generate_key(256)).decode()}"


def keyring() -> dict[bytes, AESGCM]:
    return _parse(tuple(settings.SAMEFACE_KEYS))


def sealing_key_id() -> bytes:
    return next(iter(keyring()))


@cache
def _parse(keys: tuple[str, ...]) -> dict[bytes, AESGCM]:
    matches = filter(None, (KEY.fullmatch(key.strip()) for key in keys))
    ring = {match[1].encode(): AESGCM(base64.urlsafe_b64decode(match[2])) for match in matches}
    if not ring or len(ring) != len(keys):
        raise ImproperlyConfigured(
            "SAMEFACE_KEYS must list keys with commas between them, each with an id of its own, "
            "as `sameface new_key` prints them."
        )
    return ring
