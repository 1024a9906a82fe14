from typing import Any

from django.core.management.base import BaseCommand

from proctoring.privacy.removal import summary
from proctoring.privacy.retention import apply_retention
from proctoring.vault.strays import sweep_strays


class Command(BaseCommand):
    help = "Delete now what has been kept for long enough, as the periodic jobs do."

    def handle(self, *args: Any, **options: Any) -> str:
        return f"Deleted {summary(apply_retention())}, {sweep_strays()} stray files."
