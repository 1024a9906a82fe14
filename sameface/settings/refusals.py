"""The variables with which production does not run."""

import base64
import re
from collections.abc import Iterator, Mapping

LOOPBACK = {"localhost", "127.0.0.1", "[::1]"}
REQUIRED = ["SAMEFACE_URL", "SAMEFACE_REDIS_URL", "SAMEFACE_SECRET_KEY", "SAMEFACE_KEYS"]
MAKE_ONE = "`sameface make_secrets` makes one."

_ORIGIN = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?/*")
_KEY = re.compile(r"[^:\s]+:([\w+/-]{43}=)", re.ASCII)
_PLACEHOLDER = re.compile(r"insecure|change.?me|example|secret|password", re.IGNORECASE)


def refusals(variables: Mapping[str, str]) -> Iterator[str]:
    """Each names a variable and never quotes it."""
    url, redis, secret, keys = (variables.get(name, "").strip() for name in REQUIRED)
    yield from (f"{name} is not set." for name in REQUIRED if not variables.get(name, "").strip())
    origin = _ORIGIN.fullmatch(url.lower())
    if url and not origin:
        yield "SAMEFACE_URL must be an address with no path, such as https://sameface.example.edu."
    if origin and origin[1] == "http" and origin[2] not in LOOPBACK:
        yield "SAMEFACE_URL must start with https://. Browsers give no camera to plain HTTP."
    if redis and not redis.startswith(("redis://", "rediss://")):
        yield "SAMEFACE_REDIS_URL must start with redis:// or rediss://."
    if not variables.get("SAMEFACE_DATABASE_URL", "").startswith(("postgres://", "postgresql://")):
        yield "SAMEFACE_DATABASE_URL must start with postgres://."
    if secret and _is_weak(secret, 50):
        yield f"SAMEFACE_SECRET_KEY must be 50 or more random characters. {MAKE_ONE}"
    if (token := variables.get("SAMEFACE_METRICS_TOKEN")) and _is_weak(token, 32):
        yield f"SAMEFACE_METRICS_TOKEN must be 32 or more random characters. {MAKE_ONE}"
    if keys and not all(_is_a_key(key.strip()) for key in keys.split(",")):
        yield f"SAMEFACE_KEYS must be random keys, each `id:base64` of 32 bytes, with commas between. {MAKE_ONE}"


def _is_weak(secret: str, length: int) -> bool:
    repeats = secret[:12] in secret[1:]
    return len(secret) < length or len(set(secret)) < 8 or repeats or bool(_PLACEHOLDER.search(secret))


def _is_a_key(text: str) -> bool:
    key = _KEY.fullmatch(text)
    return key is not None and len(set(base64.urlsafe_b64decode(key[1]))) > 16
