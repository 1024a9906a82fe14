"""Which browsers have a student's page open now, and which of them are waiting to get in."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Attempt, Basis, Browser
from proctoring.attempts.results import lock
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import second_of
from proctoring.workflows.notifications import Urgency, tell_boards


def present() -> QuerySet[Browser]:
    lately = timezone.now() - timedelta(seconds=RULES.gone_seconds)
    return Browser.objects.filter(connected=True, seen_at__gte=lately)


def waiting() -> QuerySet[Browser]:
    return present().exclude(waiting_since=None)


def stuck() -> QuerySet[Browser]:
    return waiting().exclude(stuck__in=["", Basis.ARRANGED])


def is_present(browser: Browser, now: datetime) -> bool:
    return browser.connected and (now - browser.seen_at).total_seconds() <= RULES.gone_seconds


def seconds_waited(browser: Browser, now: datetime) -> int:
    until = now if is_present(browser, now) else browser.seen_at
    return int((until - (browser.waiting_since or until)).total_seconds())


@transaction.atomic
def note_browser(attempt: Attempt, arrival: Arrival, why: Basis | None = None) -> Browser | None:
    """Records that this browser is here, and is waiting unless the open sitting is its own. None after the end."""
    attempt, now = lock(attempt.pk), timezone.now()
    if attempt.ended_at:
        return None
    own = {"device": arrival.device, "lms_session": arrival.lms_session}
    browser = attempt.browsers.filter(**own).first() or Browser(attempt=attempt, **own)
    inside = attempt.sittings.filter(closed_at=None, **own).first()
    # No process vouches for a browser that has no socket, so a pause between its requests shows nothing.
    had_socket = browser.pk and browser.connected and browser.stuck != Basis.BLOCKED
    if inside and had_socket and not is_present(browser, now):
        # Its web process neither vouched for it nor saw it go, and so has hung or died.
        since = second_of(browser.seen_at)
        until = min(second_of(now), since + RULES.unmonitored_seconds)
        inside.heard.update_or_create(start=since, defaults={"end": until})
    browser.waiting_since = None if inside else now - timedelta(seconds=seconds_waited(browser, now))
    browser.connected, browser.seen_at = True, now
    was_stuck = browser.stuck
    browser.stuck = why if why and (why == Basis.BLOCKED or not inside) else ""
    newly_stuck = not inside and browser.stuck not in {was_stuck, "", Basis.ARRANGED}
    browser.stuck_at = now if newly_stuck else browser.stuck_at
    browser.save()
    tell_boards(attempt.exam_id, Urgency.NEED if newly_stuck else Urgency.ROUTINE)
    return browser


def note_still_here(browser_ids: Collection[int]) -> None:
    # A row that is locked is being written anyway, and waiting for it could deadlock.
    free = Browser.objects.filter(pk__in=browser_ids).select_for_update(skip_locked=True)
    Browser.objects.filter(pk__in=free.values("pk")).update(connected=True, seen_at=timezone.now())


def note_gone(browser: Browser) -> None:
    if Browser.objects.filter(pk=browser.pk).update(connected=False, seen_at=timezone.now()):
        tell_boards(browser.attempt.exam_id)
