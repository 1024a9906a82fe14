"""When Sameface itself was down. Those seconds are ours, and never a student's gap."""

from django.db import transaction
from django.db.models import Q

from proctoring.attempts.models import Heartbeat, Outage
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import Mark, Run


@transaction.atomic
def beat(now: int, first: bool = False) -> None:
    """Each web process calls this every few seconds. A silence of them all was an outage, and so is any restart."""
    last, new = Heartbeat.objects.select_for_update().get_or_create(pk=1, defaults={"second": now})
    if now - last.second > RULES.outage_seconds or (first and not new):
        Outage.objects.create(start=min(last.second, now), end=now)
    Heartbeat.objects.filter(pk=1, second__lt=now).update(second=now)


def outages_between(platform_id: int, start: int, end: int) -> list[Run]:
    """The time that browsers need to reconnect after our own is part of it."""
    ours = Q(platform=None, end__gt=start - RULES.reconnect_seconds)
    recorded = Outage.objects.filter(ours | Q(platform=platform_id, end__gt=start), start__lt=end)
    ongoing = Heartbeat.objects.filter(second__lt=end - RULES.outage_seconds)
    return [
        *(Run(it.start, it.end + (0 if it.platform_id else RULES.reconnect_seconds), Mark.ERROR) for it in recorded),
        *(Run(heartbeat.second, end, Mark.ERROR) for heartbeat in ongoing),
    ]
