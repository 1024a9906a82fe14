"""The translations. They are read from `.po` files when first needed, so nothing is compiled and gettext is not needed.

A language is a folder with `student.po` and, if staff pages are translated too, `staff.po`. An institution's
folder of the same shape corrects ours, and adds to it.
"""

import gettext
import io
import logging
import re
from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message, mofile, pofile
from django.conf import settings
from django.utils.translation import to_language, trans_real

from proctoring.languages.placeholders import fault_in, with_names_isolated

log = logging.getLogger(__name__)

SHIPPED = Path(__file__).with_name("locale")
STUDENT, STAFF = AUDIENCES = "student", "staff"
_LINE = re.compile(r'|#.*|(msg[\w\[\]]+\s*)?".*"')


class BadCatalogue(Exception):
    pass


def folders() -> list[Path]:
    """The later wins."""
    return [SHIPPED, *filter(None, [settings.SAMEFACE_LOCALE])]


def _files(audiences: Sequence[str]) -> list[Path]:
    return [file for folder, audience in product(folders(), audiences) for file in folder.glob(f"*/{audience}.po")]


@cache
def languages(audience: str) -> tuple[str, ...]:
    """Those in which this audience's pages can be read, as in "pt-br"."""
    found = {to_language(file.parent.name) for file in _files([audience])}
    return settings.LANGUAGE_CODE, *sorted(found - {settings.LANGUAGE_CODE})


class _Catalogue(Catalog):
    def __setitem__(self, english: Any, message: Message) -> None:
        """Babel would keep the first, and drop a correction that was added at the end."""
        if english and self.get(english, message.context) is not None:
            raise ValueError(f"line {message.lineno} repeats the msgid {english!r}. Keep one of the two.")
        super().__setitem__(english, message)


def read(file: Path) -> Catalog:
    try:
        lines = file.read_text("utf-8-sig").split("\n")
        for number, line in enumerate(lines, 1):
            if not _LINE.fullmatch(line.strip()):  # Babel would cut off whatever stands where a quote should
                raise ValueError(f'line {number} must have its text between straight quotes, as in msgstr "text".')
        catalogue = _Catalogue(Locale.parse(file.parent.name))
        pofile.PoFileParser(catalogue, ignore_obsolete=True, abort_invalid=True).parse(lines)
        gettext.c2py(catalogue.plural_expr)
    except (OSError, ValueError, UnknownLocaleError, pofile.PoFileError) as error:
        wanted = "a UTF-8 .po file in a folder named for a language, such as nl or pt_BR"
        raise BadCatalogue(f"{file} is not {wanted}: {error}") from error
    catalogue.charset = "utf-8"  # whatever its header says
    return catalogue


def verify_own_catalogues() -> None:
    """So that one which cannot be read stops the start, and not a student's page."""
    if settings.SAMEFACE_LOCALE and not settings.SAMEFACE_LOCALE.is_dir():
        raise BadCatalogue(f"SAMEFACE_LOCALE is {settings.SAMEFACE_LOCALE}, which is no folder.")
    for file in _files(AUDIENCES):
        if SHIPPED not in file.parents:
            _compiled(file)


def is_translated(message: Message | None) -> bool:
    if message is None or not message.id or message.fuzzy or not message.string:
        return False
    return all(form.strip() for form in ([message.string] if isinstance(message.string, str) else message.string))


@cache
def install(language: str, tag: str) -> None:
    """Has Django use this language's catalogues under `tag`, which may name a region too.

    Those of a variety that an institution has added, such as "es-mx", lie over ours of the same language.
    """
    files, base = _files(AUDIENCES), language.partition("-")[0]
    ours = {to_language(file.parent.name) for file in files if SHIPPED in file.parents}
    layers = [*sorted(it for it in ours if it.partition("-")[0] == base), base, language, tag]
    rank = {name: place for place, name in enumerate(layers)}
    for name, file in product(sorted(rank, key=rank.__getitem__), files):
        if to_language(file.parent.name) == name:
            trans_real.translation(tag).merge(_compiled(file))


@cache
def _compiled(file: Path) -> gettext.GNUTranslations:
    """A translation that would break its page is left out."""
    catalogue, compiled = read(file), io.BytesIO()
    leftward = Locale.parse(file.parent.name).text_direction == "rtl"
    for message in [each for each in catalogue if each.id]:
        if fault := is_translated(message) and fault_in(message, catalogue.num_plurals):
            log.warning("%s: a translation is not used. %s", file, fault)
        if fault or not is_translated(message):
            catalogue.delete(message.id, message.context)
        elif leftward:
            message.string = with_names_isolated(message.string)
    mofile.write_mo(compiled, catalogue)
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
