"""Times and lengths of time, as every page and mail writes them: in the reader's zone and format."""

from datetime import date, datetime

from babel import dates
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from proctoring.languages.readers import current_locale

DAY, WEEKDAY, MONTH = "yMMMd", "yMMMEd", "yMMMM"
"""Unicode's skeletons, which each locale turns into its own pattern."""


def day(at: date | None, parts: str = DAY) -> str:
    if not at:
        return ""
    local = timezone.localdate(at) if isinstance(at, datetime) else at
    return dates.format_skeleton(parts, datetime(local.year, local.month, local.day), locale=current_locale())


def clock(at: datetime | None, width: str = "short") -> str:
    """The time of day, with its zone. A "medium" one has seconds."""
    return (
        f"{dates.format_time(timezone.localtime(at).time(), width, locale=current_locale())} {zone(at)}" if at else ""
    )


def when(at: datetime | None, parts: str = DAY, width: str = "short") -> str:
    joined = str(dates.get_datetime_format("medium", current_locale())).replace("'", "")
    return joined.format(clock(at, width), day(at, parts)) if at else ""


def moment(at: datetime | None) -> str:
    return when(at, DAY, "medium")


def moment_after(at: datetime, known: datetime | None) -> str:
    """Without its day, if that is the day of a time that the page has given already."""
    return clock(at, "medium") if known and timezone.localdate(at) == timezone.localdate(known) else moment(at)


def zone(at: datetime) -> str:
    """Its short name then. Many have only an offset."""
    name = timezone.localtime(at).tzname() or ""
    if name.isalpha():
        return name
    return f"UTC{int(name[:3]):+}:{name[3:]}".rstrip(":").replace("-", "\N{MINUS SIGN}")  # a hyphen would let it wrap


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
    if days % 365 == 0:
        return ngettext("%(count)d year", "%(count)d years", days // 365) % {"count": days // 365}
    return ngettext("%(count)d day", "%(count)d days", days) % {"count": days}
