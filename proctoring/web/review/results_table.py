"""An exam's results, a row for each attempt, for a spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from proctoring.attempts.models import Attempt, Incident
from proctoring.review.cases import case_of, is_under_review
from proctoring.review.models import CaseState, Decision
from proctoring.review.queue import in_full
from proctoring.web.spreadsheets import Value


def header() -> Iterator[str]:
    yield from [
        "Student",
        "Student number",
        "Course",
        "Exam",
        "Attempt",
        "LMS attempt id",
        "Started",
        "Ended",
        "Submitted",
        "Result",
        "Read with the result",
        *(f"{kind} (seconds)" for kind in Incident.KINDS.values()),
        "Case",
        "Last decision",
        "Reason",
        "Decided by",
        "Decided",
        "Staged sample",
        "Sameface id",
        "Allowed, and so not flagged",
    ]


def rows(attempts: QuerySet[Attempt]) -> Iterator[list[Value]]:
    seconds: defaultdict[object, Counter[str]] = defaultdict(Counter)
    allowed: defaultdict[object, set[str]] = defaultdict(set)
    for incident in Incident.objects.filter(attempt__in=attempts).exclude(standing=Incident.Standing.OUTSIDE):
        seconds[incident.attempt_id][incident.kind] += incident.seconds
        if incident.standing == Incident.Standing.ALLOWED:
            allowed[incident.attempt_id].add(str(incident))
    latest = {it.case_id: it for it in Decision.objects.filter(case__attempt__in=attempts).select_related("by")}
    for attempt in in_full((attempts & Attempt.objects.begun()).order_by("person__name", "person", "created_at")):
        case, decision = case_of(attempt), latest.get(attempt.pk)
        decided: list[Value] = [None] * 4
        if decision:
            decided = [str(decision), decision.reason, str(decision.by or ""), decision.at]
        yield [
            str(attempt.person),
            attempt.person.student_number,
            str(attempt.exam.course),
            str(attempt.exam),
            attempt.number,
            attempt.lms_id,
            attempt.started_at,
            attempt.ended_at,
            _yes_or_no(not attempt.abandoned) if attempt.ended_at else None,
            attempt.get_result_display(),
            attempt.qualification,
            *(seconds[attempt.pk][kind] for kind in Incident.KINDS),
            case.get_state_display() if case.state != CaseState.NEW or is_under_review(attempt) else None,
            *decided,
            _yes_or_no(attempt.staged),
            str(attempt.pk),
            "; ".join(sorted(allowed[attempt.pk])),
        ]


def _yes_or_no(fact: bool) -> str:
    return "Yes" if fact else "No"
