"""Times and lengths of time, as every page and export of a review writes them."""

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _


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
