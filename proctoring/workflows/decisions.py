"""An officer's decision, and the email that follows a question."""

from collections.abc import Mapping
from contextlib import suppress
from uuid import UUID

from django.db import transaction

from proctoring import access
from proctoring.attempts.models import Attempt
from proctoring.people.visitors import Right, Visitor
from proctoring.review import cases
from proctoring.review.mail import can_mail
from proctoring.review.models import Decision
from proctoring.review.tasks import send_question

AT_A_TIME = 50
"""Cases that are read together, and so locked together."""


@transaction.atomic
def decide(visitor: Visitor, attempt_id: UUID, kind: str, reason: str, version: str) -> Decision:
    return _decide(visitor, cases.lock_cases([attempt_id]).get(), kind, reason, version, in_bulk=False)


def decide_many(visitor: Visitor, versions: Mapping[UUID, str], kind: str, reason: str) -> int:
    """How many it decided. One that has changed or must be read is left."""
    ids = list(access.attempts_to_review(visitor, Right.DECIDE).filter(pk__in=versions).values_list("pk", flat=True))
    decided = 0
    for first in range(0, len(ids), AT_A_TIME):
        with transaction.atomic():
            for attempt in cases.lock_cases(ids[first : first + AT_A_TIME]):
                with suppress(cases.Conflict):
                    _decide(visitor, attempt, kind, reason, versions[attempt.pk], in_bulk=True)
                    decided += 1
    return decided


def _decide(visitor: Visitor, attempt: Attempt, kind: str, reason: str, version: str, in_bulk: bool) -> Decision:
    decision = cases.add_decision(visitor, attempt, kind, reason, version, in_bulk)
    if decision.kind == Decision.Kind.ASKED and can_mail(attempt.person.email):
        transaction.on_commit(lambda: send_question.delay(str(attempt.pk)), robust=True)
    return decision
