from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from proctoring.recognition.vision.weights import WeightsMissing, fetch_weights, verify_weights


class Command(BaseCommand):
    help = "Download the sface engine's weights (15 MB) into SAMEFACE_MODELS, and verify them."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="only verify; download nothing")

    def handle(self, **options: Any) -> None:
        folder = settings.SAMEFACE_MODELS
        try:
            if not options["check"]:
                fetch_weights(folder)
            verify_weights("sface", folder)
        except WeightsMissing as error:
            raise CommandError(error) from error
        self.stdout.write(f"The weights in {folder} are complete and verified.")
