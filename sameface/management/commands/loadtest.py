import json
import signal
from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from proctoring.recognition.vision.images import BadImage
from proctoring.recognition.vision.weights import WeightsMissing, verify_weights
from sameface.loadtest.footage import NoFootage, takes_in
from sameface.loadtest.hall import hall
from sameface.loadtest.measuring import measure
from sameface.throwaway.databases import NotInstalled


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be 1 or more")
    return int(text)


class Command(BaseCommand):
    help = "Start throwaway servers on loopback, have students sit a quiz on them, and report what it cost."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--faces", type=Path, required=True, help="Holds PERSON/live_*/*.jpg.")
        parser.add_argument("--students", type=positive, default=100)
        parser.add_argument("--seconds", type=positive, default=60)
        parser.add_argument("--workers", type=positive, default=1, help="The servers get one core for each.")
        parser.add_argument("--json", action="store_true", help="Print the figures as one line of JSON.")

    def handle(self, *args: Any, faces: Path, students: int, seconds: int, workers: int, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped then too
        try:
            verify_weights(settings.SAMEFACE_ENGINE, settings.SAMEFACE_MODELS)
            with hall(takes_in(faces), students, workers) as running:
                seated = running.seat_everyone(started=False)
                self.stderr.write(f"{students} students have launched. Timing {seconds} s…", style_func=str)
                figures = asdict(measure(running, seated, seconds))
        except (WeightsMissing, NoFootage, NotInstalled, BadImage, RuntimeError) as error:
            raise CommandError(error) from error
        lines = [json.dumps(figures)] if options["json"] else [f"{name:28}{value}" for name, value in figures.items()]
        self.stdout.write("\n".join(lines))
