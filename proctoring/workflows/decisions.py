"""An officer's decision, and the email that follows a question."""

from collections.abc import Mapping
from contextlib import suppress
from uuid import UUID

from django.db import transaction

from proctoring import access
from proctoring.people.visitors import Right, Visitor
from proctoring.review import cases
from proctoring.review.mail import can_mail
from proctoring.review.models import Decision
from proctoring.review.tasks import send_question


def decide(visitor: Visitor, attempt_id: UUID, kind: str, reason: str, version: str, in_bulk: bool = False) -> Decision:
    decision = cases.add_decision(visitor, attempt_id, kind, reason, version, in_bulk)
    if decision.kind == Decision.Kind.ASKED and can_mail(decision.case.attempt.person.email):
        transaction.on_commit(lambda: send_question.delay(str(attempt_id)), robust=True)
    return decision


def decide_many(visitor: Visitor, versions: Mapping[UUID, str], kind: str, reason: str) -> int:
    """How many it decided. Each is a transaction of its own, and one that has changed or must be read is left."""
    decided = 0
    for pk in access.attempts_to_review(visitor, Right.DECIDE).filter(pk__in=versions).values_list("pk", flat=True):
        with suppress(cases.Conflict):
            decide(visitor, pk, kind, reason, versions[pk], in_bulk=True)
            decided += 1
    return decided
