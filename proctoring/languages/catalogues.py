"""The translations. They are read from `.po` files when first needed, so nothing is compiled and gettext is not needed.

A language is a folder with `student.po` and, if staff pages are translated too, `staff.po`. An institution's
folder of the same shape corrects ours, and adds to it.
"""

import gettext
import io
import logging
from functools import cache
from pathlib import Path

from babel.messages import Catalog, Message, mofile, pofile
from django.conf import settings
from django.utils.translation import to_language, to_locale, trans_real

from proctoring.languages.placeholders import fault_in

log = logging.getLogger(__name__)

SHIPPED = Path(__file__).with_name("locale")
STUDENT, STAFF = AUDIENCES = "student", "staff"


def folders() -> list[Path]:
    """The later wins."""
    return [SHIPPED, *filter(None, [settings.SAMEFACE_LOCALE])]


@cache
def languages(audience: str) -> tuple[str, ...]:
    """Those in which this audience's pages can be read, as in "pt-br"."""
    found = {to_language(file.parent.name) for folder in folders() for file in folder.glob(f"*/{audience}.po")}
    return settings.LANGUAGE_CODE, *sorted(found - {settings.LANGUAGE_CODE})


def read(file: Path) -> Catalog:
    with file.open("rb") as opened:
        return pofile.read_po(opened, file.parent.name, ignore_obsolete=True, abort_invalid=True)


def is_translated(message: Message | None) -> bool:
    if message is None or not message.id or message.fuzzy or not message.string:
        return False
    return all(message.string)


@cache
def install(language: str, tag: str) -> None:
    """Has Django use this language's catalogues under `tag`, which may name a region too."""
    files = [folder / to_locale(language) / f"{audience}.po" for folder in folders() for audience in AUDIENCES]
    for file in filter(Path.exists, files):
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
