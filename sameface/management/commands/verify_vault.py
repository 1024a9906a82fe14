from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from proctoring.vault.inspection import open_everything


class Command(BaseCommand):
    help = "Open every stored template, image and secret, and name each that is missing or does not open."

    def handle(self, *args: Any, **options: Any) -> str:
        faults = list(tqdm(open_everything(), disable=None, leave=False))
        for fault in filter(None, faults):
            self.stderr.write(fault)
        summary = f"Opened {faults.count('')} of {len(faults)} values and files."
        if any(faults):
            raise CommandError(summary)
        return summary
