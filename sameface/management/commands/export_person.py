import os
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from proctoring.privacy import finding
from proctoring.privacy.export import export


class Command(BaseCommand):
    help = "Write all that is kept about one person to a ZIP of JSON and pictures."

    def add_arguments(self, parser: CommandParser) -> None:
        finding.add_arguments(parser)
        parser.add_argument("--output", "-o", type=Path, required=True, help="A file that does not exist yet.")

    def handle(self, *args: Any, who: str | None, id: int | None, output: Path, **options: Any) -> str:
        person = finding.named_in_command(who, id)
        archive = export(person, None)
        try:
            with open(output, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(archive)
        except OSError as error:
            raise CommandError(f"{output} cannot be written: {error.strerror}.") from error
        return f"Wrote the data of {person} to {output}. It is not encrypted."
