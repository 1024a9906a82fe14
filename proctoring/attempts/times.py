"""Times and lengths of time, as every page, export and notice writes them."""

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def moment(at: datetime | None) -> str:
    return date_format(timezone.localtime(at), "j M Y, H:i:s T") if at else ""


def length(seconds: int) -> str:
    """In its two largest units."""
    units = [(86400, _("%d d")), (3600, _("%d h")), (60, _("%d min")), (1, _("%d s"))]
    parts: list[str] = []
    for size, pattern in [unit for unit in units if unit[0] <= max(1, seconds)][:2]:
        count, seconds = divmod(seconds, size)
        if count or not parts:
            parts.append(pattern % count)
    return " ".join(parts)


def duration(seconds: int) -> str:
    """For a sentence."""
    if seconds < 120:
        return ngettext("%d second", "%d seconds", seconds) % seconds
    minutes = round(seconds / 60)
    return ngettext("%d minute", "%d minutes", minutes) % minutes


def period(days: int) -> str:
    """For the consent notice, which everybody is asked to agree to again if a letter of it changes."""
    if days % 365 == 0:
        return ngettext("%(count)d year", "%(count)d years", days // 365) % {"count": days // 365}
    return ngettext("%(count)d day", "%(count)d days", days) % {"count": days}
