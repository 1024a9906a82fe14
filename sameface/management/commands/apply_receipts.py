import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from proctoring.privacy import receipts
from proctoring.vault import spool
from proctoring.workflows import erasure


class Command(BaseCommand):
    help = "After a restore, withdraw and erase again. It reads the receipts in the evidence store, and those in FILE."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="*", metavar="FILE", help="From `receipts`, or - for standard input.")

    def handle(self, *args: Any, paths: list[str], **options: Any) -> str:
        found: list[receipts.Receipt] = []
        for name, data in [*receipts.filed(), *_read(paths)]:
            try:
                found += receipts.read(data)
            except receipts.BadReceipt as error:
                raise CommandError(f"{name}: {error} No receipt was applied.") from error
        # A later copy of a receipt may say that it was renewed, or that an administrator approved it.
        found.sort(key=lambda each: (each.asked_at, each.by_administrator))
        newest = {receipt.id: receipt for receipt in found}
        applied = [erasure.apply_again(receipt) for receipt in sorted(newest.values(), key=lambda each: each.asked_at)]
        spool.empty()
        held = sum(request is not None and request.completed_at is None for request in applied)
        done = len(applied) - held - applied.count(None)
        return f"Receipts: {done} carried out, {held} waiting on a hold, {applied.count(None)} for nobody here."


def _read(paths: list[str]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        try:
            with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
                yield path, file.read(receipts.LIMIT_BYTES + 1)
        except OSError as error:
            raise CommandError(f"{path} cannot be read: {error.strerror}.") from error
