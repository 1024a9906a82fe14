"""The language and the time zone in which somebody reads."""

import re
import zoneinfo
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Self

from babel import Locale, localedata
from django.conf import settings
from django.conf.locale import LANG_INFO
from django.utils import timezone, translation

from proctoring.languages import catalogues


@dataclass(frozen=True)
class Reader:
    language: str = settings.LANGUAGE_CODE
    """One that has a catalogue."""
    tag: str = settings.LANGUAGE_CODE
    """The same with the reader's region, as in "es-mx", which decides how a time is written."""
    zone: str = ""
    """Empty for the installation's."""

    @classmethod
    def of(cls, wanted: Iterable[str], zone: str = "", audience: str = catalogues.STUDENT) -> Self:
        """In the first of these languages that the audience's pages have, or else the installation's."""
        for tag in (*wanted, settings.SAMEFACE_LANGUAGE):
            if found := match(tag, catalogues.languages(audience)):
                return cls(*found, zone)
        return cls(zone=zone)

    def activate(self) -> None:
        """For the rest of a `reading` block."""
        catalogues.install(self.language, self.tag)
        translation.activate(self.tag)
        timezone.activate(self.zone if is_zone(self.zone) else timezone.get_default_timezone())

    @contextmanager
    def reading(self) -> Iterator[None]:
        with translation.override(translation.get_language()), timezone.override(timezone.get_current_timezone()):
            self.activate()
            yield


@lru_cache(1000)
def match(tag: str, offered: tuple[str, ...]) -> tuple[str, str] | None:
    """The language that serves this tag, and the tag to go by. It takes Moodle's spelling too, as in "pt_br"."""
    base, *more = re.split("[-_]", tag.strip().lower())
    regional = "-".join([base, *more[:1]])
    known: dict[str, Any] = LANG_INFO
    exact = [regional, *known.get(regional, {}).get("fallback", []), base]
    akin = [language for language in offered if language.partition("-")[0] == base]
    if (language := next((it for it in (*exact, *akin) if it in offered), None)) is None:
        return None
    has_regions = language in {base, settings.LANGUAGE_CODE}
    return language, regional if more and has_regions and localedata.exists(
        translation.to_locale(regional)
    ) else language


def name_of(language: str) -> str:
    """In that language."""
    locale = locale_of(language)
    name = (locale.language_name if language == settings.LANGUAGE_CODE else locale.display_name) or language
    return name[0].upper() + name[1:]


@cache
def locale_of(tag: str) -> Locale:
    return Locale.parse(tag, sep="-")


def current_language() -> str:
    """Without the reader's region."""
    offered = catalogues.languages(catalogues.STUDENT) + catalogues.languages(catalogues.STAFF)
    return (match(translation.get_language() or "", offered) or offered)[0]


def current_locale() -> Locale:
    return locale_of(translation.get_language() or settings.LANGUAGE_CODE)


def is_zone(name: str) -> bool:
    return bool(name) and name in _zones()


_zones = cache(zoneinfo.available_timezones)
