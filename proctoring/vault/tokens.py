"""What opens something for whoever holds it: a sealed token, or a random secret of which only the digest is stored."""

import base64
import hashlib
import secrets

from proctoring.vault.sealing import WrongKey, seal, unseal


def seal_token(purpose: str, content: str) -> str:
    return base64.urlsafe_b64encode(seal(f"{purpose} {content}".encode())).decode()


def open_token(purpose: str, token: str) -> str | None:
    """The token's content, or None unless Sameface sealed it for this purpose."""
    try:
        plain = unseal(base64.urlsafe_b64decode(token)).decode()
    except (WrongKey, ValueError):
        return None
    return plain.removeprefix(f"{purpose} ") if plain.startswith(f"{purpose} ") else None


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
