from typing import Any

from django.core.management.base import BaseCommand

from proctoring.privacy.removal import summary
from proctoring.vault import spool
from proctoring.vault.strays import sweep_strays
from proctoring.workflows.retention import apply_retention


class Command(BaseCommand):
    help = "Delete now what has been kept for long enough, as the periodic jobs do."

    def handle(self, *args: Any, **options: Any) -> str:
        removed = apply_retention()
        spool.empty()
        return f"Deleted {summary(removed)}, {sweep_strays()} stray files."
