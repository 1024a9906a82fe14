"""Where each student stands. Invigilators read it, so it holds no result, and only the incidents that it is given."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple, Self
from uuid import UUID

from django.db import models, transaction
from django.db.models import Case, Count, Exists, F, OuterRef, Prefetch, Q, QuerySet, Subquery, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Attempt, Basis, Browser, Cause, Heard, Incident, Message, Result, Sitting
from proctoring.attempts.results import lock
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import moment_of, second_of
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.recognition.judging.verdicts import IncidentKind
from proctoring.review.models import CaseState as CaseState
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

    @property
    def asks(self) -> bool:
        return any(message.open for message in self.attempt.messages.all())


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
    ongoing = Case(When(Q(seen | silent, attempt__ended_at=None), then=True), default=False)
    return Incident.objects.filter(attempt__in=attempts, standing=Incident.Standing.COUNTS).annotate(ongoing=ongoing)


def needs(incidents: QuerySet[Any]) -> dict[str, Q]:
    """What puts a row near the top, in that order.

    No subquery here names the row, so the database runs each once, and not for each of thousands of students.
    """
    unended = Q(ended_at=None)
    incidents = incidents.filter(attempt__ended_at=None)
    return {
        "help": unended & _among(Message.objects.filter(open=True)),
        "stuck": unended & _among(browsers.stuck()),
        "ongoing": _among(incidents.filter(ongoing=True)),
        "silent": _among(_silent_sittings()),
        "waiting": unended & _among(browsers.waiting()),
        "unconfirmed": TO_CONFIRM,
        "incident": _among(incidents),
    }


def _among(rows: QuerySet[Any]) -> Q:
    return Q(pk__in=rows.order_by().values("attempt"))


def _attended_sittings() -> QuerySet[Sitting]:
    its_browser = browsers.present().filter(attempt=OuterRef("attempt"), device=OuterRef("device"))
    return Sitting.objects.filter(Exists(its_browser), closed_at=None)


def _silent_sittings() -> QuerySet[Sitting]:
    """The page is open, and its camera sends nothing."""
    lately = timezone.now() - timedelta(seconds=SILENT_SECONDS)
    heard = Heard.objects.filter(sitting=OuterRef("pk"), end__gt=second_of(lately))
    return _attended_sittings().filter(~Exists(heard), watched=True, excused_at=None, opened_at__lt=lately)


def with_states(attempts: QuerySet[Attempt]) -> QuerySet[Any]:
    """Those whose student has arrived, each with its `state`."""
    sittings = Sitting.objects.filter(attempt=OuterRef("pk"))
    state = Case(
        When(ended_at__isnull=False, then=BoardState.FINISHED),
        When(_among(browsers.stuck()), then=BoardState.STUCK),
        When(_among(browsers.waiting()), then=BoardState.WAITING),
        When(_among(_attended_sittings()), then=BoardState.SITTING),
        When(~Exists(sittings), started_at__isnull=False, then=BoardState.SITTING),
        default=BoardState.AWAY,
    )
    arrived = ~Q(result=Result.NOT_STARTED) | _among(Browser.objects.all()) | _among(Message.objects.filter(open=True))
    return attempts.filter(arrived).annotate(state=state)


def count(attempts: QuerySet[Any], incidents: QuerySet[Any]) -> Counter[str]:
    """By state, and by need."""
    wanted = needs(incidents)
    tallies = {name: Count("pk", filter=wanted[name]) for name in ("help", "ongoing", "incident", "unconfirmed")}
    counts = Counter[str]()
    for row in attempts.order_by().values("state").annotate(all=Count("pk"), **tallies):
        counts.update({BoardState(row.pop("state")).name.lower(): row["all"], **row})
    return counts


def in_order(attempts: QuerySet[Any], incidents: QuerySet[Any] | None = None) -> QuerySet[Any]:
    """Whoever needs staff comes first, and of those whoever has waited longest."""
    incidents = incidents_of(Attempt.objects.none()) if incidents is None else incidents
    wanted, own = needs(incidents), {"attempt": OuterRef("pk")}
    rank = Case(*(When(need, then=place) for place, need in enumerate(wanted.values())), default=len(wanted))
    since = Case(
        When(wanted["help"], then=Subquery(Message.objects.filter(open=True, **own).values("at")[:1])),
        When(wanted["waiting"], then=Subquery(_longest_waiting().filter(**own)[:1])),
    )
    return attempts.order_by(rank, "state", since, "person__name", "pk")


def _longest_waiting() -> QuerySet[Any, Any]:
    return browsers.waiting().order_by("waiting_since").values("waiting_since")


def in_full(attempts: QuerySet[Any], incidents: QuerySet[Any] | None = None) -> QuerySet[Any]:
    """With all that `describe` and the page read. For a page's rows alone."""
    flags = {"silent": Exists(_silent_sittings().filter(attempt=OuterRef("pk"))), "to_confirm": TO_CONFIRM}
    flagged = attempts.annotate(**{name: Case(When(it, then=True), default=False) for name, it in flags.items()})
    return flagged.select_related("person", "exam").prefetch_related(
        "sittings",
        Prefetch("browsers", Browser.objects.annotate(pictured_at=F("snapshot__at"))),
        Prefetch("messages", Message.objects.exclude(kind=Message.Kind.ANNOUNCEMENT).select_related("by")),
        Prefetch("incidents", Incident.objects.none() if incidents is None else incidents),
    )


def row_of(attempt_id: UUID) -> BoardRow | None:
    """As an invigilator sees it."""
    shown = in_full(with_states(Attempt.objects.filter(pk=attempt_id))).first()
    return describe(shown, timezone.now()) if shown else None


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
    elif attempt.to_confirm and not waiting:
        offer = Offer(attempt.pk, 0, sittings[-1].pk if sittings else 0)
    latest = {incident.kind: incident for incident in attempt.incidents.all()}.values()
    incidents = [
        BoardIncident(str(it), moment_of(it.start), None if it.ongoing else moment_of(it.end)) for it in latest
    ]
    remark, has_picture = str(_remark(attempt, state, waiting, sittings)), any(it.pictured_at for it in waiting)
    return BoardRow(attempt, state, remark, round(lost / 60), offer, incidents, has_picture)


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


def _remark(attempt: Any, state: BoardState, waiting: list[Browser], sittings: list[Sitting]) -> Any:
    if len(waiting) > 1:
        return _("Waiting in several browsers at once. Ask them to close all but one.")
    if waiting:
        doing = Basis.ARRANGED.label if waiting[0].stuck == Basis.ARRANGED else _("Enrolling or taking the check")
        why = STUCK_BECAUSE.get(waiting[0].stuck, doing)
        second = sittings and sittings[-1].closed_at is None
        return _("%s, in a second browser. Admitting it ends the sitting in the first.") % why if second else why
    if attempt.silent:
        return _("No pictures are arriving from the camera")
    if attempt.to_confirm:
        devices = {sitting.device for sitting in sittings if not (sitting.is_checked or sitting.confirmation_id)}
        why = WENT_ON[attempt.cause]
        return _("%(why)s, in %(count)d browsers") % {"why": why, "count": len(devices)} if len(devices) > 1 else why
    if state is BoardState.AWAY:
        return (
            _("Sameface's page is closed, and the LMS has reported no end") if sittings else _("Left before getting in")
        )
    return _("Confirmed by staff") if sittings and sittings[-1].confirmation_id else ""
