import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError

from proctoring.recognition.vision.weights import WeightsMissing, fetch_weights
from sameface.demo.install import register_practice_lms
from sameface.throwaway.processes import free_port, listens

DEFAULT_PORT = 8000


class Command(BaseCommand):
    help = "Run Sameface and a practice LMS on this computer, with nothing else beside them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, help=f"Default: {DEFAULT_PORT}, or any free one if that is taken.")
        parser.add_argument("--no-samples", action="store_true", help="Start with an empty course.")

    def handle(self, *args: Any, port: int | None, no_samples: bool, **options: Any) -> None:
        if not settings.SAMEFACE_EMBEDDED:
            raise CommandError("The demo never runs on a production database. Unset SAMEFACE_DATABASE_URL.")
        if port and listens(port)():
            raise CommandError(f"Port {port} is in use.")
        port = port or (free_port() if listens(DEFAULT_PORT)() else DEFAULT_PORT)
        if "SAMEFACE_URL" not in os.environ:
            settings.SAMEFACE_URL = settings.SAMEFACE_PRACTICE_URL = f"http://localhost:{port}"
        self._choose_engine()
        call_command("migrate", verbosity=0)
        course = register_practice_lms(settings.SAMEFACE_PRACTICE_URL)
        if not no_samples and not course.exams.exists():
            from sameface.demo.staging import stage_samples  # slow to import, and needed once

            self.stdout.write("Staging the sample attempts…")
            stage_samples(course)
        self.stdout.write(f"\nSameface is at {settings.SAMEFACE_PRACTICE_URL}/practice/\nCtrl+C stops it.")
        self.stdout.flush()
        call_command("serve", port=port)

    def _choose_engine(self) -> None:
        if settings.SAMEFACE_ENGINE != "sface":
            return
        try:
            fetch_weights(settings.SAMEFACE_MODELS)
        except WeightsMissing as error:
            if "SAMEFACE_ENGINE" in os.environ:
                raise CommandError(error) from error
            settings.SAMEFACE_ENGINE = "dlib"
            self.stdout.write(
                f"{error}\nUntil then the demo runs on the dlib engine, which is slower and less accurate."
            )
