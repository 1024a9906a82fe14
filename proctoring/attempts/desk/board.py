"""Where each student of an exam stands. Invigilators read it, so it holds no result and no incident."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import models, transaction
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Sum, When
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.live.post import send_to_group
from proctoring.attempts.models import Attempt, Basis, Cause, Exam, Result, Sitting
from proctoring.attempts.results import lock
from proctoring.attempts.sittings import vouch
from proctoring.people.models import Person

PAGE_ROWS = 100


class State(models.IntegerChoices):
    """In the board's order."""

    STUCK = 0, _("Stuck")
    WAITING = 1, _("Waiting")
    SITTING = 2, _("Sitting")
    AWAY = 3, _("Away")
    FINISHED = 4, _("Finished")


STUCK_BECAUSE = {
    Basis.CHECKS_FAILED: _("Three tries have failed"),
    Basis.DECLINED: _("Declined face checks"),
    Basis.NO_CAMERA: _("The camera does not work"),
    Basis.SERVICE_FAILED: _("Sameface could not run the check"),
    Basis.ARRANGED: _("No face check, by arrangement"),
}
WENT_ON = {
    Cause.CHECKS_FAILED: Basis.CHECKS_FAILED.label,
    Cause.DECLINED: Basis.DECLINED.label,
    Cause.NO_CAMERA: Basis.NO_CAMERA.label,
    Cause.SERVICE_FAILED: Basis.SERVICE_FAILED.label,
    Cause.ARRANGED: Basis.ARRANGED.label,
    Cause.OPENED_TO_ALL: _("Went in while the quiz was open to everyone"),
}
"""A student who went round the check, or whose enrolment was rejected, is an officer's business instead."""

_OUTSIDE = Q(ended_at=None, arrived_at__isnull=False)
_NOT_YET_ADMITTED = Q(vouched_at=None) | Q(vouched_at__lt=F("arrived_at"))
TO_ADMIT = _OUTSIDE & _NOT_YET_ADMITTED
TO_CONFIRM = ~_OUTSIDE & Q(cause__in=WENT_ON)


def group_of(exam_id: int) -> str:
    return f"board.{exam_id}"


def tell_boards(attempt: Attempt, **kwargs: Any) -> None:
    send_to_group(group_of(attempt.exam_id), {"type": "board.changed"})


def present(exam: Exam) -> QuerySet[Any]:
    """Every attempt whose student has arrived, with its `state` and whether staff are `wanted`."""
    state = Case(
        When(ended_at__isnull=False, then=State.FINISHED),
        When(TO_ADMIT & ~Q(stuck=""), then=State.STUCK),
        When(_OUTSIDE, then=State.WAITING),
        When(Exists(Sitting.objects.filter(attempt=OuterRef("pk"), closed_at=None)), then=State.SITTING),
        When(~Exists(Sitting.objects.filter(attempt=OuterRef("pk"))), then=State.SITTING),
        default=State.AWAY,
    )
    wanted = Case(When(TO_ADMIT | TO_CONFIRM, then=True), default=False)
    return exam.attempts.exclude(result=Result.NOT_STARTED, arrived_at=None).annotate(state=state, wanted=wanted)


def count(attempts: QuerySet[Any]) -> dict[str, int]:
    by_state = {state.name.lower(): Count("pk", filter=Q(state=state)) for state in State}
    return attempts.aggregate(**by_state, unconfirmed=Count("pk", filter=TO_CONFIRM))


def in_order(attempts: QuerySet[Any]) -> QuerySet[Any]:
    """Whoever needs staff comes first, and of those whoever has waited longest."""
    return attempts.select_related("person").order_by("-wanted", "state", "arrived_at", "person__name", "pk")


def describe(attempts: Iterable[Any], now: datetime) -> list[dict[str, Any]]:
    attempts = list(attempts)
    waits = Sitting.objects.filter(attempt__in=attempts).order_by().values_list("attempt")
    waited = dict(waits.annotate(Sum("waited_seconds")))
    rows = []
    for attempt in attempts:
        state = State(attempt.state)
        outside = state in {State.STUCK, State.WAITING}
        lost = waited.get(attempt.pk, 0) + ((now - attempt.arrived_at).total_seconds() if outside else 0)
        rows.append(
            {
                "id": str(attempt.pk),
                "person": attempt.person,
                "state": state,
                "outside": outside,
                "wanted": attempt.wanted,
                "remark": _remark(attempt, state),
                "minutes_lost": round(lost / 60),
            }
        )
    return rows


def admit(exam: Exam, attempt_ids: Iterable[UUID], staff: Person, how: str) -> int:
    """How many it took. Whoever has passed the check since the board was drawn keeps that result."""
    chosen = exam.attempts.filter(TO_ADMIT | TO_CONFIRM).exclude(person=staff).exclude(person__same_as=staff)
    if staff.same_as_id:
        chosen = chosen.exclude(person=staff.same_as_id)
    admitted = 0
    for pk in chosen.filter(pk__in=attempt_ids).values_list("pk", flat=True):
        with transaction.atomic():
            attempt = lock(pk)
            if chosen.filter(pk=pk).exists():
                vouch(attempt, staff, how)
                admitted += 1
    return admitted


def _remark(attempt: Any, state: State) -> Any:
    if state is State.STUCK:
        return STUCK_BECAUSE.get(attempt.stuck, "")
    if state is State.WAITING:
        return _("Enrolling or taking the check") if attempt.wanted else _("Admitted, and not yet in")
    if attempt.wanted:
        return WENT_ON[attempt.cause]
    if state is State.AWAY:
        return _("Their browser has gone, and the LMS has reported no end")
    return _("Confirmed by staff") if attempt.vouched_at else ""
