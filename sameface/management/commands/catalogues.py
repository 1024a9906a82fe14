from argparse import ArgumentParser
from typing import Any

from babel import UnknownLocaleError
from django.core.management.base import BaseCommand, CommandError
from django.utils.translation import to_locale

from proctoring.languages.catalogues import SHIPPED, STAFF, STUDENT, BadCatalogue, folders
from proctoring.languages.readers import locale_of
from sameface.translating.extraction import marked_strings
from sameface.translating.upkeep import faults, update


class Command(BaseCommand):
    help = "Add the present strings to the catalogues in SAMEFACE_LOCALE, and name any translation that cannot be used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("language", nargs="?", help="Starts a catalogue for it, as in nl or es-mx.")
        parser.add_argument("--staff", action="store_true", help="Starts one for the staff's pages too.")
        parser.add_argument("--shipped", action="store_true", help="For developers: the project's own catalogues.")

    def handle(self, *args: Any, language: str | None, staff: bool, shipped: bool, **options: Any) -> None:
        if (folder := SHIPPED if shipped else folders()[-1]) == SHIPPED and not shipped:
            raise CommandError("Set SAMEFACE_LOCALE to the folder that is to hold your catalogues.")
        marked = marked_strings()
        files = {file for audience in marked for file in folder.glob(f"*/{audience}.po")}
        if language:
            language = language.replace("_", "-")
            try:
                locale_of(language)
            except (ValueError, UnknownLocaleError) as error:
                raise CommandError(f"“{language}” is not the code of a language, such as nl or es-mx.") from error
            files |= {folder / to_locale(language) / f"{it}.po" for it in (STUDENT, *[STAFF] * staff)}
        found = []
        for file in sorted(files):
            try:
                update(file, marked[file.stem])
            except BadCatalogue as error:
                raise CommandError(error) from error
            self.stdout.write(str(file))
            found += [f"{file}: {fault}" for fault in faults(file, marked[file.stem] if shipped else None)]
        if found:
            raise CommandError("\n".join(found))
