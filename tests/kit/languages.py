"""Made-up languages, added as an institution would add one. Whatever stays in Latin letters was not marked."""

import re
import string
from contextlib import contextmanager
from functools import cache

from babel.messages import Catalog, pofile
from django.test import override_settings
from django.utils.translation import trans_real

from proctoring.languages import catalogues
from sameface.translating.extraction import marked_strings

FOR_ALL, FOR_STUDENTS = "ru", "uk"
"""Django and Babel write these in Cyrillic too. The second has no words for staff."""

_CYRILLIC = str.maketrans(string.ascii_letters, "абцдефгхийклмнопщрстувшжызАБЦДЕФГХИЙКЛМНОПЩРСТУВШЖЫЗ")
_KEPT = re.compile(r"(%\(\w+\)[.\d]*[sdf]|%[sd]|\{\w+\}|<[^>]*>|&\w+;)")
marked = cache(marked_strings)


def pseudo(text):
    return "".join(part if index % 2 else part.translate(_CYRILLIC) for index, part in enumerate(_KEPT.split(text)))


def write_catalogue(folder, language, audience, translations):
    catalogue = Catalog(language, fuzzy=False)
    for (english, context), translated in translations.items():
        catalogue.add(english, translated, context=context)
    (folder / language).mkdir(parents=True, exist_ok=True)
    with (folder / language / f"{audience}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=0)


def write_pseudo_languages(folder):
    for language, audiences in {FOR_ALL: catalogues.AUDIENCES, FOR_STUDENTS: [catalogues.STUDENT]}.items():
        forms = Catalog(language).num_plurals
        for audience in audiences:
            translations = {
                (it.id, it.context): (pseudo(it.id[-1]),) * forms if it.pluralizable else pseudo(it.id)
                for it in marked()[audience]
                if it.id
            }
            write_catalogue(folder, language, audience, translations)
    return folder


@contextmanager
def restarted_with(**settings):
    """Catalogues are read once in a process."""

    def forget():
        catalogues.languages.cache_clear()
        catalogues.install.cache_clear()
        trans_real._translations.clear()

    forget()
    try:
        with override_settings(**settings):
            yield
    finally:
        forget()
