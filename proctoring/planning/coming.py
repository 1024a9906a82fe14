"""Which exams are still to come."""

from datetime import timedelta
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from proctoring.attempts.models import Attempt, Exam


def coming(exams: QuerySet[Exam]) -> QuerySet[Any]:
    """Those that are proctored and have not closed, soonest first, each with its `date`.

    That is its opening, or once it is open its closing. Those that have neither ahead of them come last.
    """
    now = timezone.now()
    date = Coalesce(Case(When(opens_at__gt=now, then="opens_at")), "closes_at")
    found = exams.filter(Q(closes_at=None) | Q(closes_at__gt=now), enabled=True, removed_at=None).annotate(date=date)
    return found.select_related("course").order_by(F("date").asc(nulls_last=True), "title", "pk")


def exams_needing_lists() -> QuerySet[Exam]:
    """Those that are coming, or were begun within a day. For no other is the LMS asked who the students are."""
    being_sat = Exists(Attempt.objects.filter(exam=OuterRef("pk"), created_at__gt=timezone.now() - timedelta(days=1)))
    return Exam.objects.filter(Q(pk__in=coming(Exam.objects.all()).values("pk")) | being_sat, enabled=True)
