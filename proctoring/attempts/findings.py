"""Storing what judging found: incidents, and the few frames that show them."""

import hashlib
import logging
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Min, Q

from proctoring.attempts.models import Evidence, Heard, Incident
from proctoring.recognition.judging.verdicts import Finding
from proctoring.vault import files

log = logging.getLogger(__name__)

SAME_EVENT_SECONDS = 10


def save_findings(attempt_id: UUID, findings: Iterable[Finding], late: bool = False) -> list[Incident]:
    """Returns the incidents that are new."""
    new = []
    for finding in findings:
        known = {"raised": finding.raised, "end": finding.end + 1, "figures": dict(finding.figures)}
        same = {"attempt_id": attempt_id, "kind": finding.kind.value, "start": finding.start}
        if not Incident.objects.filter(**same).update(**known):
            new.append(Incident.objects.create(**same, **known, late=late))
    return new


def absorb_late_incidents(attempt_id: UUID) -> set[int]:
    """Joins an event that was found twice, as across a reconnection. The live or earlier incident stays."""
    incidents, absorbed = Incident.objects.filter(attempt=attempt_id), set()
    for late in incidents.filter(late=True).reverse():
        # The late frames between its end and the reconnection may never be judged.
        heard = Heard.objects.filter(sitting__attempt=attempt_id, start__gte=late.start)
        back_at = max(late.end, heard.aggregate(first=Min("start"))["first"] or 0)
        near = incidents.filter(
            kind=late.kind, start__lte=back_at + SAME_EVENT_SECONDS, end__gte=late.start - SAME_EVENT_SECONDS
        )
        if other := near.filter(Q(late=False) | Q(start__lt=late.start)).order_by("late", "start").first():
            absorbed.add(late.pk)
            incidents.filter(pk=other.pk, late=True, end__lt=late.end).update(end=late.end)
            late.evidence.update(incident=other)
            late.delete()
    return absorbed


def keep_frame(
    attempt_id: UUID, moment: Evidence.Moment, second: int, jpeg: bytes, incident_id: int | None = None
) -> None:
    if image := try_to_store(jpeg):
        digest = hashlib.sha256(jpeg).hexdigest()
        Evidence.objects.create(
            attempt_id=attempt_id, incident_id=incident_id, moment=moment, second=second, image=image, sha256=digest
        )


def try_to_store(jpeg: bytes) -> str:
    """A full or unreachable store costs the picture, and never the verdict or the exam."""
    try:
        return files.save(jpeg)
    except Exception:
        log.exception("A picture could not be stored")
        return ""
