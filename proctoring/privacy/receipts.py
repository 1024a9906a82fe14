"""A request's receipt, as a small JSON file. Kept apart from the database, it can be applied again after a restore."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction

from proctoring.people.models import Person
from proctoring.privacy.models import Request
from proctoring.vault import spool

FOLDER = "receipts"
LIMIT_BYTES = 50 * 1024 * 1024


class BadReceipt(Exception):
    pass


@dataclass(frozen=True)
class Receipt:
    id: UUID
    kind: Request.Kind
    person: int
    person_created_at: datetime
    asked_at: datetime
    by_administrator: bool

    def as_request(self, person: Person) -> Request:
        return Request(**vars(self) | {"person": person}, platform_id=person.platform_id)


def describe(request: Request) -> dict[str, Any]:
    return {
        "receipt": str(request.pk),
        "address": request.address,
        "kind": request.kind,
        "person": request.person_id,
        "person_created_at": request.person_created_at.isoformat(),
        "asked_at": request.asked_at.isoformat(),
        "by_administrator": request.by_administrator,
        "completed_at": request.completed_at and request.completed_at.isoformat(),
        "removed": request.removed,
    }


def read(data: bytes) -> list[Receipt]:
    """One receipt, or a list of them."""
    if len(data) > LIMIT_BYTES:
        raise BadReceipt(f"It is over the limit of {LIMIT_BYTES // 2**20} MB.")
    try:
        found = json.loads(data)
        return [_parse(each) for each in (found if isinstance(found, list) else [found])]
    except KeyError as error:
        raise BadReceipt(f"A receipt lacks {error}.") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise BadReceipt(f"It is not a receipt in JSON, nor a list of them: {error}") from error


def file_on_commit(request: Request) -> None:
    def file() -> None:
        request.refresh_from_db()
        spool.write(_name(request), json.dumps(describe(request), indent=2).encode())

    transaction.on_commit(file, robust=True)


def unfile(requests: Iterable[Request]) -> None:
    """Deletes their receipts from the evidence store, once the transaction commits."""
    spool.delete(list(map(_name, requests)))


def filed() -> Iterator[tuple[str, bytes]]:
    names: list[str] = []
    with suppress(FileNotFoundError):
        names = default_storage.listdir(FOLDER)[1]
    for name in sorted(name for name in names if name.endswith(".json")):
        with default_storage.open(f"{FOLDER}/{name}") as file:
            yield f"{FOLDER}/{name}", file.read(LIMIT_BYTES + 1)


def _name(request: Request) -> str:
    return f"{FOLDER}/{request.pk}.json"


def _parse(fields: Any) -> Receipt:
    created_at, asked_at = (datetime.fromisoformat(fields[name]) for name in ("person_created_at", "asked_at"))
    if not (created_at.tzinfo and asked_at.tzinfo):
        raise ValueError("a time has no zone")
    if type(fields["person"]) is not int or type(fields["by_administrator"]) is not bool:
        raise ValueError('"person" must be a whole number, and "by_administrator" true or false')
    kind = Request.Kind(fields["kind"])
    return Receipt(UUID(fields["receipt"]), kind, fields["person"], created_at, asked_at, fields["by_administrator"])
