"""An officer's decision, and the email that follows a question."""

from uuid import UUID

from django.db import transaction

from proctoring.people.visitors import Visitor
from proctoring.review import cases
from proctoring.review.mail import can_mail
from proctoring.review.models import Decision
from proctoring.review.tasks import send_question


def decide(visitor: Visitor, attempt_id: UUID, kind: str, reason: str, version: str) -> Decision:
    decision = cases.add_decision(visitor, attempt_id, kind, reason, version)
    if decision.kind == Decision.Kind.ASKED and can_mail(decision.case.attempt.person.email):
        transaction.on_commit(lambda: send_question.delay(str(attempt_id)), robust=True)
    return decision
