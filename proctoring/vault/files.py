"""Sealed files under random names, in Django's default storage."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage

from proctoring.vault import spool
from proctoring.vault.sealing import seal, unseal


def save(plain: bytes) -> str:
    """Never waits for a bucket."""
    spool.write(name := _new_name(), seal(plain))
    return name


def save_upload(plain: bytes) -> str:
    """For what is too large to pass through the database. It waits for the store."""
    spool.write_now(name := _new_name(), seal(plain))
    return name


def read(name: str) -> bytes:
    return unseal(spool.read(name))


def replace(name: str, plain: bytes) -> None:
    """Whole or not at all, so that an interruption loses nothing. An object store writes that way by itself."""
    if isinstance(default_storage, FileSystemStorage):
        Path(default_storage.path(save_upload(plain))).replace(default_storage.path(name))
    elif spool.waiting().filter(name=name).exclude(content=None).exists():
        spool.write(name, seal(plain))
    else:
        spool.write_now(name, seal(plain))


def delete(name: str) -> None:
    if settings.SAMEFACE_SPOOLS_FILES:
        spool.delete([name])
    else:
        default_storage.delete(name)


def delete_on_commit(names: Iterable[str]) -> None:
    spool.delete(list(filter(None, names)))


def stored_names() -> Iterator[str]:
    """Only names that `save` could have made, since the folder or bucket may hold other things."""
    with suppress(FileNotFoundError):
        for folder in default_storage.listdir("")[0]:
            if re.fullmatch("[0-9a-f]{2}", folder):
                names = default_storage.listdir(folder)[1]
                yield from (f"{folder}/{name}" for name in names if re.fullmatch("[0-9a-f]{32}", name))


def _new_name() -> str:
    name = secrets.token_hex(16)
    return f"{name[:2]}/{name}"
