"""Sealed files under random names, in Django's default storage."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction

from proctoring.vault.sealing import seal, unseal


def save(plain: bytes) -> str:
    name = secrets.token_hex(16)
    return default_storage.save(f"{name[:2]}/{name}", ContentFile(seal(plain)))


def read(name: str) -> bytes:
    return unseal(read_sealed(name))


def read_sealed(name: str) -> bytes:
    with default_storage.open(name) as file:
        sealed: bytes = file.read()
        return sealed


def replace(name: str, plain: bytes) -> None:
    """Whole or not at all, so that an interruption loses nothing. An object store writes that way by itself."""
    if isinstance(default_storage, FileSystemStorage):
        Path(default_storage.path(save(plain))).replace(default_storage.path(name))
    else:
        with default_storage.open(name, "wb") as file:
            file.write(seal(plain))


def delete(name: str) -> None:
    default_storage.delete(name)


def delete_on_commit(names: Iterable[str]) -> None:
    """A rollback keeps the files. If the store fails now, the sweep for stray files finds them later."""
    doomed = list(filter(None, names))

    def delete_all() -> None:
        for name in doomed:
            delete(name)

    transaction.on_commit(delete_all, robust=True)


def stored_names() -> Iterator[str]:
    """Only names that `save` could have made, since the folder or bucket may hold other things."""
    with suppress(FileNotFoundError):
        for folder in default_storage.listdir("")[0]:
            if re.fullmatch("[0-9a-f]{2}", folder):
                names = default_storage.listdir(folder)[1]
                yield from (f"{folder}/{name}" for name in names if re.fullmatch("[0-9a-f]{32}", name))
