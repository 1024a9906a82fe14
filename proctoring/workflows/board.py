"""Where each student of an exam stands. Invigilators read it, so it holds no result and no incident."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, Self
from uuid import UUID

from django.db import models, transaction
from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Attempt, Basis, Browser, Cause, Exam, Result, Sitting
from proctoring.attempts.results import lock
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.review.models import CaseState as CaseState
from proctoring.workflows import browsers, vouching

PAGE_ROWS = 100


class BoardState(models.IntegerChoices):
    """In the board's order."""

    STUCK = 0, _("Stuck")
    WAITING = 1, _("Waiting")
    SITTING = 2, _("Sitting")
    AWAY = 3, _("Away")
    FINISHED = 4, _("Finished")


STUCK_BECAUSE: dict[str, Any] = {
    Basis.CHECKS_FAILED: _("Three tries have failed"),
    Basis.DECLINED: _("Declined face checks"),
    Basis.NO_CAMERA: _("The camera does not work"),
    Basis.BLOCKED: _("The network blocks the camera's connection"),
    Basis.SERVICE_FAILED: _("Sameface could not run the check"),
}
WENT_ON: dict[str, Any] = {
    Cause.CHECKS_FAILED: Basis.CHECKS_FAILED.label,
    Cause.DECLINED: Basis.DECLINED.label,
    Cause.NO_CAMERA: Basis.NO_CAMERA.label,
    Cause.SERVICE_FAILED: Basis.SERVICE_FAILED.label,
    Cause.ARRANGED: Basis.ARRANGED.label,
    Cause.BLOCKED: Basis.BLOCKED.label,
    Cause.STAFF: _("Went in on an earlier admission"),
    Cause.OPENED_TO_ALL: _("Went in while the quiz was open to everyone"),
    Cause.SITE_OPENED: _("Went in while the outage switch was on"),
    Cause.PROCTORING_OFF: _("Sat while proctoring was off"),
}
"""A student who went round the check, or whose enrolment was rejected, is an officer's business instead."""

TO_CONFIRM = Q(cause__in=WENT_ON) & (Q(case=None) | Q(case__state=CaseState.NEW))
"""Once an attempt has a case, who sat it is for the officers to settle."""


class Offer(NamedTuple):
    """What a row lets staff vouch for: one waiting browser, or else the sittings up to the newest."""

    attempt_id: UUID
    browser_id: int
    sitting_id: int

    def __str__(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        attempt, browser, sitting = text.split(":")
        return cls(UUID(attempt), int(browser), int(sitting))


@dataclass(frozen=True)
class BoardRow:
    attempt: Attempt
    state: BoardState
    remark: str
    minutes_lost: int
    offer: Offer | None


def with_states(attempts: QuerySet[Attempt]) -> QuerySet[Any]:
    """Those whose student has arrived, each with its `state` and whether staff are `wanted`."""
    own = {"attempt": OuterRef("pk")}
    waiting, sittings = browsers.waiting().filter(**own), Sitting.objects.filter(**own)
    its_browser = browsers.present().filter(attempt=OuterRef("attempt"), device=OuterRef("device"))
    state = Case(
        When(ended_at__isnull=False, then=BoardState.FINISHED),
        When(Exists(waiting.filter(stuck__in=STUCK_BECAUSE)), then=BoardState.STUCK),
        When(Exists(waiting), then=BoardState.WAITING),
        When(Exists(sittings.filter(Exists(its_browser), closed_at=None)), then=BoardState.SITTING),
        When(~Exists(sittings), started_at__isnull=False, then=BoardState.SITTING),
        default=BoardState.AWAY,
    )
    wanted = Case(When(Q(state__lte=BoardState.WAITING) | TO_CONFIRM, then=True), default=False)
    arrived = attempts.filter(~Q(result=Result.NOT_STARTED) | Exists(Browser.objects.filter(**own)))
    since = Subquery(waiting.order_by("waiting_since").values("waiting_since")[:1])
    return arrived.annotate(state=state).annotate(wanted=wanted).alias(waiting_since=since)


def count(attempts: QuerySet[Any]) -> dict[str, int]:
    by_state = dict(attempts.order_by().values_list("state").annotate(Count("pk")))
    counts = {state.name.lower(): by_state.get(state, 0) for state in BoardState}
    return counts | {"unconfirmed": attempts.filter(TO_CONFIRM).count()}


def in_order(attempts: QuerySet[Any]) -> QuerySet[Any]:
    """Whoever needs staff comes first, and of those whoever has waited longest."""
    attempts = attempts.select_related("person").prefetch_related("sittings", "browsers")
    return attempts.order_by("-wanted", "state", "waiting_since", "person__name", "pk")


def describe(attempt: Any, now: datetime) -> BoardRow:
    state, sittings = BoardState(attempt.state), list(attempt.sittings.all())
    outside = [browser for browser in attempt.browsers.all() if browser.waiting_since]
    waiting = [browser for browser in outside if browsers.is_present(browser, now)]
    lost = sum(sitting.waited_seconds for sitting in sittings)
    if waiting or not sittings:
        lost += max((browsers.seconds_waited(browser, now) for browser in outside), default=0)
    offer = None
    if len(waiting) == 1:
        offer = Offer(attempt.pk, waiting[0].pk, 0)
    elif attempt.wanted and attempt.cause in WENT_ON and not waiting:
        offer = Offer(attempt.pk, 0, sittings[-1].pk if sittings else 0)
    return BoardRow(attempt, state, str(_remark(attempt, state, waiting, sittings)), round(lost / 60), offer)


def vouch(exam: Exam, offers: Iterable[Offer], staff: Person, how: str) -> int:
    """How many it took. An offer lapses if its row has changed since the board was drawn."""
    others = exam.attempts.exclude(person__in=accounts_of(staff))
    offers, taken = set(offers), 0
    for pk in others.filter(pk__in=[offer.attempt_id for offer in offers]).values_list("pk", flat=True):
        with transaction.atomic():
            attempt, shown = lock(pk), in_order(with_states(others.filter(pk=pk))).first()
            offer = shown and describe(shown, timezone.now()).offer
            if offer in offers:
                if offer.browser_id:
                    vouching.admit(attempt.browsers.get(pk=offer.browser_id), staff, how)
                else:
                    vouching.confirm_sittings(attempt, staff, how)
                taken += 1
    return taken


def _remark(attempt: Any, state: BoardState, waiting: list[Browser], sittings: list[Sitting]) -> Any:
    if len(waiting) > 1:
        return _("Waiting in several browsers at once. Ask them to close all but one.")
    if waiting:
        doing = Basis.ARRANGED.label if waiting[0].stuck == Basis.ARRANGED else _("Enrolling or taking the check")
        why = STUCK_BECAUSE.get(waiting[0].stuck, doing)
        second = sittings and sittings[-1].closed_at is None
        return _("%s, in a second browser. Admitting it ends the sitting in the first.") % why if second else why
    if attempt.wanted and attempt.cause in WENT_ON:
        devices = {sitting.device for sitting in sittings if not (sitting.is_checked or sitting.confirmation_id)}
        why = WENT_ON[attempt.cause]
        return _("%(why)s, in %(count)d browsers") % {"why": why, "count": len(devices)} if len(devices) > 1 else why
    if state is BoardState.AWAY:
        return (
            _("Sameface's page is closed, and the LMS has reported no end") if sittings else _("Left before getting in")
        )
    return _("Confirmed by staff") if sittings and sittings[-1].confirmation_id else ""
