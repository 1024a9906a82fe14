"""Every change to a case. Each takes the attempt's lock, so that it is ordered with other officers and with news."""

import hashlib
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from proctoring.attempts.models import Attempt, Cause, Incident, Result
from proctoring.attempts.results import lock, locking
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.models import Person
from proctoring.people.visitors import Right, Visitor
from proctoring.recognition.judging.verdicts import IncidentKind
from proctoring.review.models import CLOSED, Case, CaseState, Decision, Reply
from proctoring.review.visibility import is_being_sat

NEEDS_A_LOOK = (Result.FLAGGED, Result.INCOMPLETE)
MOST_EXPLANATIONS = 50


class Conflict(Exception):
    """The case is not as its sender saw it. Nothing was changed, and the message says why."""


class Ground(NamedTuple):
    """An incident that counts, or with no times the cause of an incomplete result."""

    kind: str
    start: int = 0
    end: int = 0

    def covers(self, other: "Ground") -> bool:
        return self.kind == other.kind and self.start <= other.start and other.end <= self.end


def case_of(attempt: Attempt) -> Case:
    return getattr(attempt, "case", None) or Case(attempt=attempt)


def grounds_of(attempt: Attempt) -> list[Ground]:
    counted = [incident for incident in attempt.incidents.all() if incident.standing == Incident.Standing.COUNTS]
    cause = [Ground(attempt.cause)] if attempt.cause else []
    return [Ground(incident.kind, incident.start, incident.end) for incident in counted] + cause


def version_of(attempt: Attempt) -> str:
    """Changes with the history and the evidence. A decision names the version that it was made on."""
    seen = [case_of(attempt).revision, *map(tuple, grounds_of(attempt))]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]


def is_under_review(attempt: Attempt) -> bool:
    case = case_of(attempt)
    if case.state == CaseState.NEW:
        return attempt.result in NEEDS_A_LOOK or case.replied_at is not None
    return case.state not in CLOSED


def decisions_open_to(visitor: Visitor, attempt: Attempt) -> list[Decision.Kind]:
    """An instructor who has a doubt may hand an attempt to the officers, and nothing more."""
    kind, case, course = Decision.Kind, case_of(attempt), attempt.exam.course
    if (
        visitor.person is None
        or visitor.acting
        or visitor.person.main_id == attempt.person.main_id
        or is_being_sat(attempt)
    ):
        return []
    if not is_under_review(attempt):
        right = Right.CHANGE_SETTINGS if case.state == CaseState.NEW else Right.DECIDE
        return [kind.OPENED] if visitor.may(right, course) else []
    if not visitor.may(Right.DECIDE, course):
        return []
    if case.state == CaseState.REFERRED:
        return [*([kind.REFERRED] if case.replied_at else []), kind.UPHELD, kind.DISMISSED, kind.CLEARED]
    ever_referred = case.revision and Decision.objects.filter(case=attempt.pk, kind=kind.REFERRED).exists()
    return [kind.CLEARED, kind.ASKED, kind.REFERRED, *([kind.UPHELD, kind.DISMISSED] if ever_referred else [])]


def why_decided_alone(attempt: Attempt, officer: Person | None) -> str:
    """Why an officer must open this case, and cannot decide it along with others. Empty if they can."""
    case = case_of(attempt)
    if any(ground.kind == IncidentKind.DIFFERENT_PERSON for ground in grounds_of(attempt)):
        return _("A different person may have sat.")
    if attempt.cause in {Cause.ENROLMENT_REJECTED, Cause.TWO_ENROLMENTS}:
        return _("Its enrolment is in doubt.")
    if case.replied_at:
        return _("The student has written.")
    if case.state in {CaseState.REFERRED, CaseState.OPENED}:
        return _("Staff opened or referred it.")
    return _("A colleague has taken it.") if case.assignee_id and case.assignee != officer else ""


def lock_cases(attempt_ids: Collection[UUID]) -> QuerySet[Attempt]:
    """With all that a decision looks at, which is read once the locks are held."""
    return locking().filter(pk__in=attempt_ids).prefetch_related("case", "incidents", "exam__course")


def add_decision(visitor: Visitor, attempt: Attempt, kind: str, reason: str, version: str, in_bulk: bool) -> Decision:
    """For an attempt from `lock_cases`."""
    if version != version_of(attempt):
        raise Conflict(_("This case changed while you had it open. Read what is new, then decide again."))
    if kind not in decisions_open_to(visitor, attempt):
        raise Conflict(_("That decision cannot be made on this case as it stands."))
    if in_bulk and (why := why_decided_alone(attempt, visitor.person)):
        raise Conflict(why)
    decision = _append_decision(attempt, kind, reason, visitor.person, in_bulk)
    record(visitor.person, Action.DECIDED, attempt, subject=attempt.person, detail=lazily(decision.get_kind_display))
    return decision


@transaction.atomic
def assign(attempt_id: UUID, officer: Person | None, in_place_of: int | None) -> None:
    case = case_of(lock(attempt_id))
    if case.assignee_id != in_place_of and case.assignee != officer:
        raise Conflict(_("Somebody else changed this case's assignment first, so yours was not made."))
    case.assignee = officer
    case.save()


def replies_open_on(attempt: Attempt) -> list[Reply.Kind]:
    explained = Reply.objects.filter(case=attempt.pk, kind=Reply.Kind.EXPLANATION)
    state = case_of(attempt).state
    offered = {
        Reply.Kind.EXPLANATION: is_under_review(attempt)
        and (state == CaseState.ASKED or explained.count() < MOST_EXPLANATIONS),
        Reply.Kind.CONTEST: state in (CaseState.REFERRED, *CLOSED),
    }
    return [kind for kind, is_open in offered.items() if is_open]


@transaction.atomic
def reply(attempt_id: UUID, kind: str, text: str, incident: Incident | None = None, by_link: bool = False) -> Reply:
    attempt = lock(attempt_id)
    if kind not in replies_open_on(attempt):
        raise Conflict(_("This case changed while you were writing. Read what is new, then send your words again."))
    case = case_of(attempt)
    case.replied_at = timezone.now()
    answered = CaseState.ANSWERED if case.state == CaseState.ASKED else case.state
    _advance(case, CaseState.CONTESTED if kind == Reply.Kind.CONTEST else answered)
    return Reply.objects.create(case=case, kind=kind, text=text, incident=incident, by_link=by_link)


def note_result(attempt: Attempt, reopens: bool) -> None:
    """Dates a new flag, and brings a decided case back if it now has grounds that nobody weighed."""
    if attempt.result not in NEEDS_A_LOOK:
        return
    case = Case.objects.filter(attempt=attempt).first()
    if case is None and attempt.result == Result.FLAGGED:
        Case.objects.create(attempt_id=attempt.pk)
    elif case and case.state in (CaseState.ASKED, CaseState.REFERRED, *CLOSED):
        weighed = [Ground(*ground) for ground in case.weighed]
        new = [ground for ground in grounds_of(attempt) if not any(old.covers(ground) for old in weighed)]
        if new and reopens:
            _append_decision(attempt, Decision.Kind.REOPENED, "", None)
        elif new:  # the same record under new rules is no new evidence
            Case.objects.filter(pk=case.pk).update(weighed=weighed + new)


def _append_decision(attempt: Attempt, kind: str, reason: str, by: Person | None, in_bulk: bool = False) -> Decision:
    case = case_of(attempt)
    case.weighed, case.mailed_at = grounds_of(attempt), None
    if by:
        case.replied_at = None
    _advance(case, kind)
    return Decision.objects.create(case=case, kind=kind, reason=reason, by=by, in_bulk=in_bulk)


def _advance(case: Case, state: str) -> None:
    if state != case.state:
        case.state, case.changed_at = state, timezone.now()
        case.closed_at = case.changed_at if state in CLOSED else None
    case.revision += 1
    case.save()
