"""When Sameface itself was down. Those seconds are ours, and never a student's gap."""

from django.db import transaction
from django.db.models import Q

from proctoring.attempts.models import Heartbeat, Outage
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import Mark, Run


@transaction.atomic
def beat(now: int) -> None:
    """Each web process calls this every few seconds. A silence of them all was an outage."""
    last, _ = Heartbeat.objects.select_for_update().get_or_create(pk=1, defaults={"second": now})
    if now - last.second > RULES.outage_seconds:
        Outage.objects.create(start=last.second, end=now)
    Heartbeat.objects.filter(pk=1, second__lt=now).update(second=now)


def outages_between(platform_id: int, start: int, end: int) -> list[Run]:
    recorded = Outage.objects.filter(Q(platform=None) | Q(platform=platform_id), start__lt=end, end__gt=start)
    ongoing = Heartbeat.objects.filter(second__lt=end - RULES.outage_seconds)
    return [
        *(Run(outage.start, outage.end, Mark.ERROR) for outage in recorded),
        *(Run(heartbeat.second, end, Mark.ERROR) for heartbeat in ongoing),
    ]
