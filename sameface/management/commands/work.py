from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from sameface.workers import work


class Command(BaseCommand):
    help = "Run one Celery worker, which uses one core. Run one for each core that you can spare."
    # The checks import every page, which would cost each worker memory.
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", default="frames,checks,jobs", help="Default: %(default)s.")

    def handle(self, *args: Any, queues: str, **options: Any) -> None:
        if settings.SAMEFACE_EMBEDDED:
            raise CommandError("Without SAMEFACE_DATABASE_URL, the web process does the work itself.")
        work([queue.strip() for queue in queues.split(",")])
