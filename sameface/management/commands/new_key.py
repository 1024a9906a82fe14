from typing import Any

from django.core.management.base import BaseCommand

from proctoring.vault.keys import new_key


class Command(BaseCommand):
    help = "Print a new key for SAMEFACE_KEYS."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> str:
        return new_key()
