"""The translations. They are read from `.po` files when first needed, so nothing is compiled and gettext is not needed.

A language is a folder with `student.po` and, if staff pages are translated too, `staff.po`. An institution's
folder of the same shape corrects ours, and adds to it.
"""

import gettext
import io
import logging
from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message, mofile, pofile
from django.conf import settings
from django.utils.translation import to_language, trans_real

from proctoring.languages.placeholders import fault_in

log = logging.getLogger(__name__)

SHIPPED = Path(__file__).with_name("locale")
STUDENT, STAFF = AUDIENCES = "student", "staff"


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


def read(file: Path) -> Catalog:
    try:
        Locale.parse(file.parent.name)
        text = io.StringIO(file.read_text("utf-8-sig"))
        return pofile.read_po(text, file.parent.name, ignore_obsolete=True, abort_invalid=True)
    except (OSError, ValueError, UnknownLocaleError, pofile.PoFileError) as error:
        raise BadCatalogue(f"{file} is not a UTF-8 .po file in a folder named for a language: {error}") from error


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
    return all(message.string)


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
    for message in [each for each in catalogue if each.id]:
        if fault := is_translated(message) and fault_in(message, catalogue.num_plurals):
            log.warning("%s: a translation is not used. %s", file, fault)
        if fault or not is_translated(message):
            catalogue.delete(message.id, message.context)
    mofile.write_mo(compiled, catalogue)
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
