import json
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from proctoring.privacy import finding, receipts
from proctoring.privacy.export import inventory
from proctoring.privacy.holds import holding_up
from proctoring.privacy.models import Request
from proctoring.vault import spool
from proctoring.workflows import erasure


class Command(BaseCommand):
    help = "Erase one person, and print the receipt. Evidence that is held goes by itself when the hold ends."

    def add_arguments(self, parser: CommandParser) -> None:
        finding.add_arguments(parser)
        parser.add_argument("--yes", action="store_true", help="Do not ask first.")
        parser.add_argument("--withdraw", action="store_true", help="Only withdraw consent: results stay.")

    def handle(self, *args: Any, who: str | None, id: int | None, yes: bool, withdraw: bool, **options: Any) -> str:
        person = finding.named_in_command(who, id)
        kind = Request.Kind.WITHDRAWAL if withdraw else Request.Kind.ERASURE
        if not yes:
            self.stderr.write(f"{kind.label} for {person} on {person.platform} cannot be undone. Type yes to go on.")
            if sys.stdin.readline().strip().lower() != "yes":
                raise CommandError("Nothing was erased.")
        request = erasure.ask(person, kind, None)
        spool.empty()
        for held in holding_up([request])[request]:
            self.stderr.write(f"Held: {held.attempt or 'the account'}. {held.reason}")
        if (kept := request.requester) and not withdraw:
            listed = ", ".join(f"{label} ({count})" for label, count in inventory(kept, own=False).records)
            self.stderr.write(f"Still kept: {listed}.")
        return json.dumps(receipts.describe(request), indent=2)
