"""The officer's lists of attempts."""

from django.db import models
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Attempt, Result
from proctoring.attempts.models.sittings import WENT_IN_UNCHECKED
from proctoring.people.models import Person
from proctoring.review.models import CLOSED, WITH_OFFICERS, CaseState


class Tray(models.TextChoices):
    WAITING = "waiting", _("To review")
    UNCHECKED = "unchecked", _("Unchecked")
    INCOMPLETE = "incomplete", _("Incomplete")
    ASKED = "asked", _("With the student")
    REFERRED = "referred", _("Referred")
    CLOSED = "closed", _("Closed")
    ALL = "all", _("All attempts")


UNREVIEWED = Q(case=None) | Q(case__state=CaseState.NEW)
TO_CONFIRM = Q(cause__in=WENT_IN_UNCHECKED) & UNREVIEWED
"""Once an attempt has a case, who sat it is for the officers to settle."""
IN_TRAY = {
    Tray.WAITING: (
        (Q(result=Result.FLAGGED) & UNREVIEWED) | Q(case__state__in=WITH_OFFICERS) | Q(case__replied_at__isnull=False)
    ),
    Tray.UNCHECKED: Q(result__in=[Result.INCOMPLETE, Result.FLAGGED]) & TO_CONFIRM,
    Tray.INCOMPLETE: Q(result=Result.INCOMPLETE) & UNREVIEWED,
    Tray.ASKED: Q(case__state=CaseState.ASKED),
    Tray.REFERRED: Q(case__state=CaseState.REFERRED),
    Tray.CLOSED: Q(case__state__in=CLOSED),
    Tray.ALL: ~Q(result=Result.NOT_STARTED),
}


def count_trays(attempts: QuerySet[Attempt]) -> dict[str, int]:
    return attempts.aggregate(**{tray.value: Count("pk", filter=rule) for tray, rule in IN_TRAY.items()})


def in_tray(attempts: QuerySet[Attempt], tray: Tray, after: Attempt | None = None) -> QuerySet[Attempt]:
    """Work comes worst first, then oldest. What is only looked up comes newest first."""
    attempts = attempts.filter(IN_TRAY[tray])
    order = ["-created_at", "pk"] if tray in {Tray.CLOSED, Tray.ALL} else ["-severity", "created_at", "pk"]
    if after:
        later, tied = Q(), Q()
        for term in order:
            name = term.removeprefix("-")
            later |= tied & Q((f"{name}__{'gt' if name == term else 'lt'}", getattr(after, name)))
            tied &= Q((name, getattr(after, name)))
        attempts = attempts.filter(later)
    return attempts.order_by(*order)


def free_for(officer: Person | None) -> Q:
    """Attempts that no colleague has taken."""
    return Q(case__assignee=officer) | Q(case__assignee=None)


def in_full(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """With all that a row of a list shows."""
    return attempts.select_related("person", "exam__course", "enrolment", "case__assignee").defer("enrolment__gallery")
