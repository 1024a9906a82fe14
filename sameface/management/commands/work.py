import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from sameface.celery import app
from sameface.health.pulse import keep_a_pulse


class Command(BaseCommand):
    help = "Run one Celery worker, which uses one core. Run one for each core that you can spare."
    # The checks import every page, which would cost each worker memory.
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", default="frames,checks,jobs", help="Default: %(default)s.")

    def handle(self, *args: Any, queues: str, **options: Any) -> None:
        keep_a_pulse()
        if settings.SAMEFACE_EMBEDDED:
            raise CommandError("Without SAMEFACE_DATABASE_URL, the web process does the work itself.")
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        # In one process, a batch is not copied to a child. Workers need not know of each other.
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        name = f"{os.getpid()}@{socket.gethostname()}"
        app.worker_main(["--quiet", "worker", "--pool=solo", f"--queues={queues}", f"--hostname={name}", *quiet])
