"""A sealed value is `key id ":" nonce ciphertext`, in AES-256-GCM."""

import os

from cryptography.exceptions import InvalidTag

from proctoring.vault.keys import keyring

NONCE_BYTES = 12


class WrongKey(Exception):
    """A value cannot be opened. Never treat that as the value being absent."""


def seal(plain: bytes) -> bytes:
    key_id, cipher = next(iter(keyring().items()))
    nonce = os.urandom(NONCE_BYTES)
    return b"".join((key_id, b":", nonce, cipher.encrypt(nonce, plain, None)))


def unseal(sealed: bytes) -> bytes:
    key_id, _, rest = sealed.partition(b":")
    try:
        return keyring()[key_id].decrypt(rest[:NONCE_BYTES], rest[NONCE_BYTES:], None)
    except (KeyError, InvalidTag, ValueError) as error:
        raise WrongKey(f"No key in SAMEFACE_KEYS opens a value sealed under the id {key_id[:16]!r}.") from error
