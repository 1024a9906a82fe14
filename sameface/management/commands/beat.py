from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from sameface.celery import app
from sameface.health.pulse import keep_a_pulse
from sameface.startup import refuse_to_start_if_unready


class Command(BaseCommand):
    help = "Put the periodic jobs on the jobs queue as they fall due. Run exactly one."

    def handle(self, *args: Any, **options: Any) -> None:
        keep_a_pulse()
        if settings.SAMEFACE_EMBEDDED:
            raise CommandError("Without SAMEFACE_DATABASE_URL, the web process runs the periodic jobs itself.")
        refuse_to_start_if_unready()
        # The file remembers when each job was last due, so that a restart does not put a long wait back to its start.
        settings.SAMEFACE_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        app.start(["--quiet", "beat", f"--schedule={settings.SAMEFACE_HOME / 'beat'}"])
