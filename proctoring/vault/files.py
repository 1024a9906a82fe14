"""Sealed files under random names, in Django's default storage."""

import secrets

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from proctoring.vault.sealing import seal, unseal


def save(plain: bytes) -> str:
    name = secrets.token_hex(16)
    return default_storage.save(f"{name[:2]}/{name}", ContentFile(seal(plain)))


def read(name: str) -> bytes:
    with default_storage.open(name) as file:
        return unseal(file.read())


def delete(name: str) -> None:
    default_storage.delete(name)
