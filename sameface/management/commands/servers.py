import secrets
import signal
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from proctoring.vault.keys import new_key
from sameface.throwaway.databases import NotInstalled, databases


class Command(BaseCommand):
    help = "Run a throwaway PostgreSQL and Redis until stopped, and print the variables that select them."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sys.exit())
        secret = {"SAMEFACE_SECRET_KEY": secrets.token_urlsafe(50), "SAMEFACE_KEYS": new_key()}
        try:
            with databases() as running:
                env = (
                    running.env
                    | secret
                    | {"SAMEFACE_URL": "http://localhost:8000", "SAMEFACE_PRIVATE_HOSTS": "localhost,127.0.0.1"}
                )
                self.stdout.write("\n".join(f"export {name}={value}" for name, value in env.items()))
                self.stdout.flush()
                signal.pause()
        except NotInstalled as error:
            raise CommandError(error) from error
