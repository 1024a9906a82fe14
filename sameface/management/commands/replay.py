import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.replay import BadAttempt, every_frame, parse_attempt, replay_attempt
from proctoring.recognition.vision.loading import ENGINES, load_engine
from proctoring.recognition.vision.weights import WeightsMissing


class Command(BaseCommand):
    help = "Judge recorded attempts as the live service would, and print one JSON line for each."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "attempts", type=Path, help='JSON lines: {"id": …, "enrolment": [paths], "frames": [paths]}'
        )
        parser.add_argument("--engine", choices=ENGINES, default=settings.SAMEFACE_ENGINE)
        parser.add_argument("--every-frame", action="store_true", help="recognise every frame, and carry no match")

    def handle(self, attempts: Path, **options: Any) -> None:
        try:
            lines = Path(attempts).read_text(encoding="utf-8-sig").split("\n")
            engine = load_engine(options["engine"], settings.SAMEFACE_MODELS)
        except UnicodeError as error:
            raise CommandError(f"{attempts} is not UTF-8 text.") from error
        except (OSError, WeightsMissing) as error:
            raise CommandError(error) from error
        policy = every_frame(DEFAULT_POLICY) if options["every_frame"] else DEFAULT_POLICY
        numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
        if not numbered:
            raise CommandError(f"{attempts} holds no attempts.")
        faulty = set()

        def complain(problem: str) -> None:
            faulty.add(number)
            with tqdm.external_write_mode():
                self.stderr.write(f"{attempts}:{number}: {problem}")

        for number, line in tqdm(numbered, unit="attempt", disable=not options["verbosity"]):  # noqa: B007
            try:
                recording = parse_attempt(line, Path(attempts).parent)
            except BadAttempt as error:
                complain(str(error))
                continue
            self.stdout.write(json.dumps(replay_attempt(engine, policy, recording, complain)))
            self.stdout.flush()
        if faulty:
            raise CommandError(f"{len(faulty)} of {len(numbered)} lines had problems.")
