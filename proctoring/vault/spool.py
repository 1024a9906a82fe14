"""Writes and deletions that a bucket has yet to receive. They wait in the database, so that no student waits for S3.

A folder needs no spool, and is written at once.
"""

import logging
from collections.abc import Sequence
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.db.models.lookups import IsNull

log = logging.getLogger(__name__)

BATCH = 100
LOCK = 0x53504F4F4C
"""Any number that nothing else in the database locks."""


def waiting() -> QuerySet[Any]:
    """By name, since the vault's models need its fields, which need this."""
    return apps.get_model("vault", "SpooledFile").objects.all()


def write(name: str, content: bytes) -> None:
    if settings.SAMEFACE_SPOOLS_FILES:
        _replace({name: content})
    else:
        write_now(name, content)


def write_now(name: str, content: bytes) -> None:
    if isinstance(default_storage, FileSystemStorage):
        default_storage.delete(name)  # or it would choose another name
    default_storage.save(name, ContentFile(content))


def read(name: str) -> bytes:
    if settings.SAMEFACE_SPOOLS_FILES and (row := waiting().filter(name=name).order_by("pk").last()):
        if row.content is None:
            raise FileNotFoundError(name)
        return bytes(row.content)
    with default_storage.open(name) as file:
        content: bytes = file.read()
        return content


def delete(names: Sequence[str]) -> None:
    """A rollback keeps the files. If a folder fails now, the sweep for stray files finds them later."""

    def delete_all() -> None:
        for name in names:
            default_storage.delete(name)

    if settings.SAMEFACE_SPOOLS_FILES and names:
        _replace(dict.fromkeys(names))
    elif names:
        transaction.on_commit(delete_all, robust=True)


def empty() -> None:
    """Carries out what waits, until something fails or another process is found to be doing it."""
    while settings.SAMEFACE_SPOOLS_FILES and _move_a_batch():
        pass


@transaction.atomic
def _replace(contents: dict[str, bytes | None]) -> None:
    """A new row, since the old one may be on its way to the bucket, and would then be deleted as done."""
    rows = waiting()
    rows.filter(name__in=contents).delete()
    rows.bulk_create(rows.model(name=name, content=content) for name, content in contents.items())


@transaction.atomic
def _move_a_batch() -> bool:
    """No row is locked while the bucket is awaited. One that failed goes to the back, and holds up no other."""
    if not _is_alone():
        return False
    in_turn = waiting().order_by("failures", "pk").values_list("pk", "name", IsNull(F("content"), True))
    batch, done = list(in_turn[:BATCH]), list[int]()
    try:
        for pk, name, is_deletion in batch:
            if is_deletion:
                default_storage.delete(name)
            elif row := waiting().filter(pk=pk).first():  # one at a time, since a photo may be large
                write_now(name, bytes(row.content))
            done.append(pk)
    except Exception:
        log.exception("The bucket did not take a change, which will be tried again")
        _unlocked([batch[len(done)][0]]).update(failures=F("failures") + 1)
    return _unlocked(done).delete()[0] == BATCH


def _unlocked(ids: list[int]) -> QuerySet[Any]:
    """The others are being replaced."""
    free = waiting().filter(pk__in=ids).select_for_update(skip_locked=True)
    return waiting().filter(pk__in=list(free.values_list("pk", flat=True)))


def _is_alone() -> bool:
    """Or one process could finish writing a file after another had deleted it."""
    if connection.vendor != "postgresql":
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [LOCK])
        return bool(cursor.fetchone()[0])
