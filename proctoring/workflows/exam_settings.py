"""Changing an exam's settings, and how that and an accommodation reach attempts that already exist."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from proctoring.attempts.models import Allowance, Attempt, Exam, Incident
from proctoring.audit.changes import changes_to
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Person
from proctoring.workflows.browsers import present
from proctoring.workflows.notifications import tell_sockets
from proctoring.workflows.results import refresh_result


@transaction.atomic
def change_settings(exam: Exam, staff: Person, **settings: bool) -> None:
    """Whether the camera stays on is settled for a student once they are in."""
    changes = changes_to(exam, **settings)
    Exam.objects.filter(pk=exam.pk).update(**settings)
    exam.refresh_from_db()
    exam.attempts.filter(started_at=None, ended_at=None, sittings=None).update(start_only=exam.start_only)
    general = [Allowance.BREAKS.value] * exam.allows_breaks + [Allowance.COMPANY.value] * exam.allows_company
    allow_while_running(exam.attempts.all(), general)
    if changes:
        record(staff, Action.CHANGED_SETTINGS, exam, changes=changes)


@transaction.atomic
def allow_while_running(attempts: QuerySet[Attempt], allowances: Collection[str]) -> None:
    """Only ever adds, since a student may have relied on what they were allowed. Ended attempts stay as they were."""
    running = attempts.filter(ended_at=None).select_for_update(of=["self"], no_key=True).order_by("pk")
    widened = defaultdict(list)
    open_now = set(present().filter(attempt__in=attempts).values_list("attempt", flat=True))
    for pk, held in running.values_list("pk", "allowances"):
        if not set(allowances) <= set(held):
            widened[frozenset([*held, *allowances])].append(pk)
            if pk in open_now:
                tell_sockets(pk)
    for held, ids in widened.items():
        Attempt.objects.filter(pk__in=ids).update(allowances=sorted(held))
        counted = Incident.objects.filter(attempt__in=ids, standing=Incident.Standing.COUNTS)
        for pk in set(counted.values_list("attempt", flat=True)):
            refresh_result(pk)
