"""Where each student stands. Invigilators read it, so it holds no result, and only the incidents that it is given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any, NamedTuple, Self
from uuid import UUID

from django.db import models, transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Attempt, Basis, Browser, Cause, Heard, Incident, Message, Result, Sitting
from proctoring.attempts.models.sittings import WENT_IN_UNCHECKED
from proctoring.attempts.results import lock
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import moment_of, second_of
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.recognition.judging.verdicts import IncidentKind
from proctoring.review.models import CaseState as CaseState
from proctoring.review.queue import TO_CONFIRM
from proctoring.workflows import browsers, vouching

PAGE_ROWS = 100
LATELY = timedelta(hours=1)
"""For this long, a student who has finished or left stays among those who are running."""
SILENT_SECONDS = 20
"""With no frame, or no sign of an incident, for this long, it has stopped. Under load, frames come 5 s apart."""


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
    Cause.STAFF: _("Went in on an earlier admission"),
    Cause.OPENED_TO_ALL: _("Went in while the quiz was open to everyone"),
    Cause.SITE_OPENED: _("Went in while the outage switch was on"),
    Cause.PROCTORING_OFF: _("Sat while proctoring was off"),
}
"""The other causes to confirm are worded as the basis of the same name."""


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


class Concern(IntEnum):
    """What puts a row near the top, in that order."""

    HELP = 0
    STUCK = 1
    ONGOING = 2
    """An incident is happening now."""
    NO_PICTURES = 3
    WAITING = 4
    UNCONFIRMED = 5
    INCIDENT = 6


class Place(NamedTuple):
    """The little that is read of each of thousands of attempts, to count and order them."""

    key: str
    """The attempt's id. Thousands of `UUID`s would take longer to make than their query."""
    state: int
    needs: frozenset[Concern]
    is_sought: bool


class BoardIncident(NamedTuple):
    """An attempt's latest incident of one kind."""

    label: str
    began: datetime
    ended: datetime | None


@dataclass(frozen=True)
class BoardRow:
    attempt: Attempt
    state: BoardState
    remark: str
    minutes_lost: int
    offer: Offer | None
    incidents: list[BoardIncident]
    has_picture: bool
    asks: bool


def running(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """An LMS may never report an end."""
    now = timezone.now()
    seen = Browser.objects.filter(seen_at__gt=now - LATELY).values("attempt")
    begun = Q(started_at__gt=now - timedelta(seconds=RULES.sitting_limit_seconds))
    return attempts.filter(Q(ended_at__gt=now - LATELY) | Q(begun | Q(pk__in=seen), ended_at=None))


def incidents_of(attempts: QuerySet[Attempt]) -> QuerySet[Any]:
    """Those that count, each with whether it is `ongoing`."""
    now = second_of(timezone.now())
    heard_since = Heard.objects.filter(sitting__attempt=OuterRef("attempt"), end__gt=OuterRef("end"))
    # A gap grows only at each sweep.
    silent = Q(~Exists(heard_since), kind=IncidentKind.UNMONITORED, end__gt=now - 2 * RULES.unmonitored_seconds)
    seen = ~Q(kind=IncidentKind.UNMONITORED) & Q(end__gt=now - SILENT_SECONDS)
    ongoing = _whether(Q(seen | silent, attempt__ended_at=None))
    return Incident.objects.filter(attempt__in=attempts, standing=Incident.Standing.COUNTS).annotate(ongoing=ongoing)


def survey(
    attempts: QuerySet[Attempt], incidents: QuerySet[Any], sought: Q | None = None, **within: Any
) -> list[Place]:
    """Those whose student has arrived. Whoever needs staff comes first, and of those whoever has waited longest.

    `sought` marks some, which is cheaper than a query of their own.
    `within` are lookups on a row with an attempt, which hold for all of these and spare reading other exams' rows.
    """
    waiting, asking = browsers.waiting().filter(**within), Message.objects.filter(open=True, **within)
    present = browsers.present().filter(attempt=OuterRef("attempt"), device=OuterRef("device"))
    sittings, still_open = Sitting.objects.all(), Sitting.objects.filter(closed_at=None, **within)
    state = Case(
        When(ended_at__isnull=False, then=BoardState.FINISHED),
        When(_among(browsers.stuck().filter(**within)), then=BoardState.STUCK),
        When(_among(waiting), then=BoardState.WAITING),
        When(_among(still_open.filter(Exists(present))), then=BoardState.SITTING),
        When(~Exists(sittings.filter(attempt=OuterRef("pk"))), started_at__isnull=False, then=BoardState.SITTING),
        default=BoardState.AWAY,
    )
    arrived = ~Q(result=Result.NOT_STARTED) | _among(Browser.objects.filter(**within)) | _among(asking)
    rows = attempts.filter(arrived).order_by("person__name", "pk")

    key = Cast("attempt", TextField())
    since = dict(waiting.order_by("-waiting_since").values_list(key, "waiting_since"))
    asked = dict(asking.reverse().values_list(key, "at"))
    silent = set(_silent(still_open).order_by().values_list(key, flat=True))
    needs = defaultdict(set, {pk: {Concern.HELP} for pk in asked})
    for pk, ongoing in incidents.filter(attempt__ended_at=None).order_by().values_list(key, "ongoing"):
        needs[pk] |= {Concern.INCIDENT, Concern.ONGOING} if ongoing else {Concern.INCIDENT}

    by_state = {BoardState.STUCK.value: Concern.STUCK, BoardState.WAITING.value: Concern.WAITING}
    sitting, finished, nothing = BoardState.SITTING.value, BoardState.FINISHED.value, frozenset[Concern]()
    columns = Cast("pk", TextField()), state, _whether(TO_CONFIRM), _whether(sought) if sought else Value(True)
    places = []
    for pk, number, to_confirm, is_sought in rows.values_list(*columns):
        own = nothing | needs[pk] if pk in needs and number != finished else nothing
        if number in by_state:
            own |= {by_state[number]}
        elif number == sitting and pk in silent:
            own |= {Concern.NO_PICTURES}
        places.append(Place(pk, number, own | {Concern.UNCONFIRMED} if to_confirm else own, is_sought))
    since, now = since | asked, timezone.now()
    wanted = sorted((it for it in places if it.needs), key=lambda it: (min(it.needs), since.get(it.key) or now))
    return wanted + sorted((it for it in places if not it.needs), key=lambda it: it.state)


def _whether(condition: Q) -> Case:
    return Case(When(condition, then=True), default=False)


def _among(rows: QuerySet[Any]) -> Q:
    """The subquery does not name the row, so the database runs it once."""
    return Q(pk__in=rows.order_by().values("attempt"))


def _silent(sittings: QuerySet[Sitting]) -> QuerySet[Sitting]:
    lately = timezone.now() - timedelta(seconds=SILENT_SECONDS)
    heard = Heard.objects.filter(sitting=OuterRef("pk"), end__gt=second_of(lately))
    return sittings.filter(~Exists(heard), watched=True, excused_at=None, opened_at__lt=lately)


def describe(places: Sequence[Place], incidents: QuerySet[Any]) -> list[BoardRow]:
    """For one page of them."""
    ids, now = [UUID(place.key) for place in places], timezone.now()
    attempts = Attempt.objects.select_related("person", "exam").in_bulk(ids)
    parts: dict[str, QuerySet[Any]] = {
        "all_sittings": Sitting.objects.defer("cameras"),
        "all_browsers": Browser.objects.annotate(pictured_at=F("snapshot__at")),
        "thread": Message.objects.exclude(kind=Message.Kind.ANNOUNCEMENT).select_related("by"),
        "shown_incidents": incidents,
    }
    # `prefetch_related` would build a manager and a queryset for each attempt and part.
    for name, rows in parts.items():
        for attempt in attempts.values():
            setattr(attempt, name, [])
        for row in rows.filter(attempt__in=attempts):
            getattr(attempts[row.attempt_id], name).append(row)
    return [_row(attempts[pk], place, now) for pk, place in zip(ids, places, strict=True) if pk in attempts]


def row_of(attempt_id: UUID) -> BoardRow | None:
    """As an invigilator sees it."""
    none = incidents_of(Attempt.objects.none())
    return next(iter(describe(survey(Attempt.objects.filter(pk=attempt_id), none, attempt=attempt_id), none)), None)


def _row(attempt: Any, place: Place, now: datetime) -> BoardRow:
    sittings, outside = attempt.all_sittings, [browser for browser in attempt.all_browsers if browser.waiting_since]
    waiting = [browser for browser in outside if browsers.is_present(browser, now)]
    lost = sum(sitting.waited_seconds for sitting in sittings)
    if waiting or not sittings:
        lost += max((browsers.seconds_waited(browser, now) for browser in outside), default=0)
    offer = None
    if len(waiting) == 1:
        offer = Offer(attempt.pk, waiting[0].pk, 0)
    elif Concern.UNCONFIRMED in place.needs and attempt.cause in WENT_IN_UNCHECKED and not waiting:
        offer = Offer(attempt.pk, 0, sittings[-1].pk if sittings else 0)
    latest = {incident.kind: incident for incident in attempt.shown_incidents}.values()
    return BoardRow(
        attempt=attempt,
        state=BoardState(place.state),
        remark=str(_remark(attempt, place, waiting, sittings)),
        minutes_lost=round(lost / 60),
        offer=offer,
        incidents=[
            BoardIncident(str(it), moment_of(it.start), None if it.ongoing else moment_of(it.end)) for it in latest
        ],
        has_picture=any(browser.pictured_at for browser in waiting),
        asks=Concern.HELP in place.needs,
    )


def vouch(attempts: QuerySet[Attempt], offers: Iterable[Offer], staff: Person, how: str) -> int:
    """How many it took, among these attempts. An offer lapses if its row has changed since the board was drawn."""
    others = attempts.exclude(person__in=accounts_of(staff))
    offers, taken = set(offers), 0
    for pk in others.filter(pk__in=[offer.attempt_id for offer in offers]).values_list("pk", flat=True):
        with transaction.atomic():
            attempt, shown = lock(pk), row_of(pk)
            offer = shown.offer if shown else None
            if offer and offer in offers:
                if offer.browser_id:
                    vouching.admit(attempt.browsers.get(pk=offer.browser_id), staff, how)
                else:
                    vouching.confirm_sittings(attempt, staff, how)
                taken += 1
    return taken


def _remark(attempt: Any, place: Place, waiting: list[Browser], sittings: list[Sitting]) -> Any:
    if len(waiting) > 1:
        return _("Waiting in several browsers at once. Ask them to close all but one.")
    if waiting:
        doing = Basis.ARRANGED.label if waiting[0].stuck == Basis.ARRANGED else _("Enrolling or taking the check")
        why = STUCK_BECAUSE.get(waiting[0].stuck, doing)
        second = sittings and sittings[-1].closed_at is None
        return _("%s, in a second browser. Admitting it ends the sitting in the first.") % why if second else why
    if Concern.NO_PICTURES in place.needs:
        return _("No pictures are arriving from the camera")
    if Concern.UNCONFIRMED in place.needs and attempt.cause in WENT_IN_UNCHECKED:
        devices = {sitting.device for sitting in sittings if not (sitting.is_checked or sitting.confirmation_id)}
        why = WENT_ON.get(attempt.cause) or Basis(attempt.cause).label
        return _("%(why)s, in %(count)d browsers") % {"why": why, "count": len(devices)} if len(devices) > 1 else why
    if place.state == BoardState.AWAY:
        return (
            _("Sameface's page is closed, and the LMS has reported no end") if sittings else _("Left before getting in")
        )
    return _("Confirmed by staff") if sittings and sittings[-1].confirmation_id else ""
