"""Seals everything again under the first key. Each value names its key, so a run resumes where the last stopped."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

from django.db import transaction
from django.db.models import BinaryField, QuerySet
from django.db.models.functions import Substr

from proctoring.vault import files, spool
from proctoring.vault.fields import SealedField, SealedFileField, columns
from proctoring.vault.keys import sealing_key_id
from proctoring.vault.models import KeyProof
from proctoring.vault.proofs import verify_keys
from proctoring.vault.sealing import WrongKey, unseal


class Turn(Enum):
    """What became of one value or file."""

    RESEALED = auto()
    CURRENT = auto()
    MISSING = auto()
    UNREADABLE = auto()


def rotate() -> Iterator[tuple[Turn, str]]:
    """Yields each turn and what it befell. Only a run that reaches its end and reads everything frees the old keys."""
    verify_keys()
    unreadable = False
    for turn, what in _turns(sealing_key_id() + b":"):
        unreadable |= turn is Turn.UNREADABLE
        yield turn, what
    spool.empty()
    if not unreadable:
        KeyProof.objects.exclude(key_id=sealing_key_id().decode()).delete()


def _turns(prefix: bytes) -> Iterator[tuple[Turn, str]]:
    for rows, field in columns(SealedField):
        stale = rows.alias(prefix=Substr(field, 1, len(prefix), output_field=BinaryField())).exclude(prefix=prefix)
        for pk in list(stale.values_list("pk", flat=True)):
            yield _reseal_value(rows.filter(pk=pk), field), f"{rows.model._meta.label}.{field} of row {pk}"
    for rows, field in columns(SealedFileField):
        for name in list(rows.values_list(field, flat=True)):
            yield _reseal_file(name, prefix), f"the file {name}"


@transaction.atomic
def _reseal_value(row: QuerySet[Any], field: str) -> Turn:
    """Under the row's lock, so that neither a worker's write nor an erasure is undone."""
    try:
        for plain in row.select_for_update().values_list(field, flat=True):
            row.update(**{field: plain})
    except WrongKey:
        return Turn.UNREADABLE
    return Turn.RESEALED


def _reseal_file(name: str, prefix: bytes) -> Turn:
    try:
        sealed = spool.read(name)
        if sealed.startswith(prefix):
            return Turn.CURRENT
        plain = unseal(sealed)
    except FileNotFoundError:
        return Turn.MISSING
    except WrongKey:
        return Turn.UNREADABLE
    files.replace(name, plain)
    return Turn.RESEALED
