from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from proctoring.enrolment.archives import members_of_folder, members_of_zip
from proctoring.enrolment.importing import Outcome, advance, begin_import, tally
from proctoring.enrolment.models import PhotoImport
from proctoring.enrolment.tables import MAX_TABLE_BYTES, BadFile
from proctoring.people.models import Platform


class Command(BaseCommand):
    help = "Import official photos, and report on each. Exits with 1 if any row was not imported."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("photos", type=Path, help="A ZIP archive or a folder, each photo named by student number.")
        parser.add_argument("--roster", type=Path, help='A CSV or XLSX file with "student number" and "photo file".')
        parser.add_argument("--platform", help="Its name or id. Needed only if there are several.")

    def handle(self, *args: Any, photos: Path, roster: Path | None, platform: str | None, **options: Any) -> None:
        try:
            job = _begin(_platform(platform), photos, roster)
        except (BadFile, OSError) as error:
            raise CommandError(f"Nothing was imported. {error}") from error
        pending = job.rows.filter(outcome=Outcome.PENDING)
        with tqdm(total=(total := pending.count()), unit=" photos", disable=None) as progress:
            while advance(job):
                progress.update(total - pending.count() - progress.n)

        for row in job.rows.order_by("pk").iterator():
            cells = [f"line {row.line}" if row.line else "", row.file_name, row.student_number]
            cells += [row.get_outcome_display(), row.remark]
            self.stdout.write("\t".join(cell if cell.isprintable() else repr(cell) for cell in cells))
        counts = tally(job)
        self.stdout.write("\n".join(f"{outcome.label}: {count}" for outcome, count in counts.items()))
        if Outcome.REFUSED in counts:
            raise CommandError(f"{counts[Outcome.REFUSED]} of {sum(counts.values())} rows were not imported.")


def _begin(platform: Platform, photos: Path, roster: Path | None) -> PhotoImport:
    with ExitStack() as stack:
        table = stack.enter_context(roster.open("rb")).read(MAX_TABLE_BYTES + 1) if roster else None
        if photos.is_dir():
            return begin_import(platform, members_of_folder(photos), table, None)
        return begin_import(platform, members_of_zip(stack.enter_context(photos.open("rb"))), table, None)


def _platform(name: str | None) -> Platform:
    platforms = Platform.objects.order_by("pk")
    named = [platform for platform in platforms if name in {None, platform.name, str(platform.pk)}]
    if len(named) != 1:
        known = ", ".join(f"{platform.pk} ({platform})" for platform in platforms) or "none yet"
        raise CommandError(f"Name one platform with --platform. Registered: {known}.")
    return named[0]
