"""An attempt's result is derived from the record, here alone, and again whenever news arrives."""

from collections.abc import Sequence
from itertools import groupby
from uuid import UUID

from django.db.models import QuerySet

from proctoring.attempts.models import Attempt, Basis, Cause, Incident, Result, SecondLook, Sitting
from proctoring.attempts.models.incident_kinds import KINDS
from proctoring.attempts.record import timeline_of
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import Mark, Run, Timeline, flatten, second_of
from proctoring.enrolment.models import Enrolment
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.verdicts import IncidentKind


def derive_result(attempt: Attempt) -> None:
    """Saves the result, and each incident's standing. The caller holds the attempt's lock."""
    sittings = list(attempt.sittings.select_related("enrolment").defer("enrolment__gallery"))
    timeline = timeline_of(attempt)
    _note_unmonitored(attempt, sittings, timeline)
    incidents = list(attempt.incidents.all())
    for incident in incidents:
        standing = _standing(incident, attempt, timeline)
        if standing != incident.standing:
            incident.standing = standing
            incident.save(update_fields=["standing"])

    counted = [incident for incident in incidents if incident.standing == Incident.Standing.COUNTS]
    was = attempt.result
    attempt.result, attempt.cause = _result(attempt, sittings, timeline, incidents)
    if attempt.outdated and attempt.result != was:
        attempt.corrected_from = was
    attempt.outdated = False
    enrolments = {sitting.enrolment for sitting in sittings} - {None}
    attempt.enrolment = enrolments.pop() if len(enrolments) == 1 else None
    attempt.severity = max((incident.severity for incident in counted), default=0)
    attempt.save(update_fields=["result", "cause", "severity", "enrolment", "outdated", "corrected_from"])


def lock(attempt_id: UUID) -> Attempt:
    """Every change to an attempt or its sittings takes this lock first."""
    return locking().get(pk=attempt_id)


def locking() -> QuerySet[Attempt]:
    """In the one order in which several may be locked."""
    rows = Attempt.objects.select_for_update(of=["self"], no_key=True).order_by("pk")
    return rows.select_related("person__platform", "exam", "enrolment").defer("enrolment__gallery")


def is_allowed(kind: str, allowances: Sequence[str]) -> bool:
    return KINDS[kind].allowed_by in allowances


def may_take_breaks(attempt_id: UUID | str) -> bool:
    return is_allowed(IncidentKind.ABSENT, Attempt.objects.values_list("allowances", flat=True).get(pk=attempt_id))


def _note_unmonitored(attempt: Attempt, sittings: Sequence[Sitting], timeline: Timeline) -> None:
    """Late news can shorten a gap or show it to be ours, so these incidents also go away."""
    never_watched = not sittings
    expected = attempt.started_at is not None and (never_watched or any(sitting.watched for sitting in sittings))
    gaps = [run for run in timeline.runs if run.mark is Mark.GAP] if expected else []
    if attempt.abandoned and sittings:
        # Nobody was sitting between leaving and the deadline at which the LMS closed the attempt.
        gaps = [gap for gap in gaps if gap.end < timeline.end]
    if sittings:
        gaps = [gap for gap in gaps if gap.seconds >= RULES.unmonitored_seconds]
    noted = attempt.incidents.filter(kind=IncidentKind.UNMONITORED)
    if {(gap.start, gap.end) for gap in gaps} != set(noted.values_list("start", "end")):
        noted.exclude(start__in=[gap.start for gap in gaps]).delete()
        for gap in gaps:
            times = {"end": gap.end, "raised": min(gap.end, gap.start + RULES.unmonitored_seconds)}
            attempt.incidents.update_or_create(kind=IncidentKind.UNMONITORED, start=gap.start, defaults=times)


def _standing(incident: Incident, attempt: Attempt, timeline: Timeline) -> Incident.Standing:
    """The camera is on a little before the quiz and a little after, when a student may do as they please."""
    end = min(incident.end, timeline.end) if attempt.ended_at else incident.end
    inside = end - max(incident.start, timeline.start)
    if KINDS[incident.kind].about_identity:
        counts = inside > 0
    else:
        counts = attempt.started_at is not None and inside >= max(1, incident.raised - incident.start)
    if not counts:
        return Incident.Standing.OUTSIDE
    lifted = attempt.why_ungated and incident.kind == IncidentKind.UNMONITORED
    allowed = lifted or is_allowed(incident.kind, attempt.allowances)
    return Incident.Standing.ALLOWED if allowed else Incident.Standing.COUNTS


def _result(
    attempt: Attempt, sittings: Sequence[Sitting], timeline: Timeline, incidents: Sequence[Incident]
) -> tuple[Result, str]:
    unchecked = _why_unchecked(attempt, sittings)
    if flags := {incident.kind for incident in incidents if incident.standing == Incident.Standing.COUNTS}:
        hides_a_swap = IncidentKind.DIFFERENT_PERSON not in flags and has_open_mismatch(timeline)
        return Result.FLAGGED, unchecked or (Cause.MISMATCH_OPEN if hides_a_swap else "")
    if not sittings and not attempt.started_at and not attempt.ended_at:
        return Result.NOT_STARTED, ""
    if not attempt.ended_at and (not sittings or sittings[-1].closed_at is None):
        return Result.RUNNING, unchecked
    if cause := unchecked or _why_unsettled(attempt, sittings, timeline):
        return Result.INCOMPLETE, cause
    confirmed = [sitting for sitting in sittings if sitting.confirmation_id]
    if len(confirmed) == len(sittings):
        return Result.CONFIRMED, ""
    # Staff's word stands in for a match during the sittings that it covers. The others answer for themselves.
    covered = [Run(second_of(it.opened_at), second_of(it.closed_at or it.opened_at), Mark.MATCH) for it in confirmed]
    if cause := _why_unsure(attempt, flatten([covered, timeline.runs], timeline.start, timeline.end), incidents):
        return Result.INCOMPLETE, cause
    return (Result.CONFIRMED if confirmed else Result.CLEAR), ""


def _why_unchecked(attempt: Attempt, sittings: Sequence[Sitting]) -> str:
    """Why the checks and staff's word together do not say who sat. No confirmation hides a doubtful enrolment."""
    if not sittings and not attempt.why_ungated:
        return Cause.NO_CHECK
    if not sittings and not attempt.confirmations.filter(at__gte=attempt.started_at or attempt.created_at).exists():
        return attempt.why_ungated
    checked_against = {sitting.enrolment for sitting in sittings if sitting.basis == Basis.CHECKED}
    if any(enrolment and enrolment.status == Enrolment.Status.REJECTED for enrolment in checked_against):
        return Cause.ENROLMENT_REJECTED
    if len(checked_against) > 1:
        return Cause.TWO_ENROLMENTS
    for sitting in sittings:
        if not (sitting.is_checked or sitting.confirmation_id):
            return Cause(sitting.excused_for if sitting.basis == Basis.CHECKED else sitting.basis)
    if attempt.other_browser:
        return Cause.OTHER_BROWSER
    return Cause.SAVED_ELSEWHERE if attempt.saved_elsewhere else ""


def _why_unsettled(attempt: Attempt, sittings: Sequence[Sitting], timeline: Timeline) -> str:
    """What may yet hide a swap, whoever vouched for the student."""
    doubts = SecondLook.objects.filter(sitting__attempt=attempt, since__lt=timeline.end)
    # A failure's incident may be allowed, or fall outside the attempt. Only a pass ends the doubt.
    if doubts.exclude(SecondLook.PASSED).exists():
        return Cause.DOUBT_OPEN
    if has_open_mismatch(timeline):
        return Cause.MISMATCH_OPEN
    return Cause.UNJUDGED if any(sitting.late_received_to > sitting.late_to for sitting in sittings) else ""


def has_open_mismatch(timeline: Timeline) -> bool:
    """Whether, between two matches, a mismatch lies among enough seconds of ours to have raised an incident."""
    stretches = (list(runs) for _, runs in groupby(timeline.runs, lambda run: run.mark is Mark.MATCH))
    return any(
        sum(run.seconds for run in runs if run.mark is Mark.ERROR) >= DEFAULT_POLICY.identity.evidence_needed
        for runs in stretches
        if any(run.mark is Mark.MISMATCH for run in runs)
    )


def _why_unsure(attempt: Attempt, timeline: Timeline, incidents: Sequence[Incident]) -> str:
    if not attempt.started_at:
        return Cause.START_UNKNOWN
    if not attempt.ended_at:
        return Cause.END_UNKNOWN
    if attempt.start_only:
        began_unchecked = timeline.runs and timeline.runs[0].mark is Mark.GAP
        late = began_unchecked and timeline.runs[0].seconds > RULES.slack_seconds
        return (attempt.why_ungated or Cause.GAPS) if late else ""
    last = timeline.runs[-1] if timeline.runs else None
    if attempt.abandoned and last and last.mark is Mark.GAP and last.seconds > RULES.slack_seconds:
        return Cause.ABANDONED
    totals = timeline.totals()
    if any(incident.kind == IncidentKind.UNMONITORED for incident in incidents):
        return attempt.why_ungated
    missed = totals[Mark.GAP] + totals[Mark.LATE]
    why_missed = Cause.OFFLINE if totals[Mark.LATE] > totals[Mark.GAP] else attempt.why_ungated or Cause.GAPS
    stretches = groupby(timeline.runs, lambda run: run.mark in {Mark.GAP, Mark.LATE})
    longest = max((sum(run.seconds for run in runs) for is_missed, runs in stretches if is_missed), default=0)
    if longest >= RULES.unmonitored_seconds or missed > RULES.clear_gap_share * timeline.seconds + RULES.slack_seconds:
        return why_missed
    breaks = sum(
        min(incident.end, timeline.end) - max(incident.start, timeline.start)
        for incident in incidents
        if (incident.kind, incident.standing) == (IncidentKind.ABSENT, Incident.Standing.ALLOWED)
    )
    needed = max(1, RULES.clear_matched_share * (timeline.seconds - breaks))
    if totals[Mark.MATCH] >= needed:
        return ""
    if totals[Mark.MATCH] + totals[Mark.ERROR] >= needed:
        return Cause.OURS
    return why_missed if missed > totals[Mark.UNCLEAR] + totals[Mark.NO_FACE] else Cause.SELDOM_SEEN
