import secrets
from typing import Any

from django.core.management.base import BaseCommand

from proctoring.vault.keys import new_key


class Command(BaseCommand):
    help = "Print a new installation's secrets, as the lines of an environment file. Needs no settings."

    def run_from_argv(self, argv: list[str]) -> None:
        """Django's own would load the settings, which these secrets are for."""
        self.create_parser(argv[0], argv[1]).parse_args(argv[2:])
        self.handle()

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("# Keep a copy apart from the backups. Without SAMEFACE_KEYS, no image or template opens.")
        self.stdout.write(f"SAMEFACE_KEYS={new_key()}")
        for name in ("SAMEFACE_SECRET_KEY", "SAMEFACE_METRICS_TOKEN", "POSTGRES_PASSWORD", "REDIS_PASSWORD"):
            self.stdout.write(f"{name}={secrets.token_hex(32)}")
