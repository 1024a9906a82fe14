"""A phone's way from a scan to the register. Consent and enrolment are those of a practice run."""

from dataclasses import dataclass, replace

from django.db.models import F, QuerySet

from proctoring.attempts.models import Check
from proctoring.attempts.rules import RULES
from proctoring.rooms.models import Meeting, Presence
from proctoring.rooms.register import mark_present
from proctoring.rooms.scans import Scan, open_meetings
from proctoring.workflows.stages import Captured, CheckFlow, EntryState, Stage


@dataclass(frozen=True)
class CheckIn(CheckFlow):
    meeting: Meeting
    scan: Scan

    @property
    def is_practice(self) -> bool:
        return False

    def locate(self) -> EntryState:
        place, presence = super().locate(), self._presence.first()
        if presence and presence.way:
            return replace(place, stage=Stage.PRESENT)
        if self.scan.expired or not self._is_open():
            return replace(place, stage=Stage.EXPIRED)
        # What staff have struck off, only staff can put back.
        if presence and (presence.marked_by_id or presence.tries >= RULES.most_tries):
            return replace(place, stage=Stage.STAFF)
        return place

    def begin(self, place: EntryState) -> Check:
        """Counts a check as it begins, so that walking away is no free retry."""
        if place.stage is Stage.CHECK:
            Presence.objects.get_or_create(meeting=self.meeting, person=place.person)
            self._presence.update(tries=F("tries") + 1)
        return super().begin(place)

    def finish(self, check: Check, captured: Captured) -> None:
        """Marks the student present after a passed check, of which no picture and no template is kept."""
        super().finish(check, captured)
        if not check.enrolling and check.refusal == Check.OURS:
            self._presence.filter(tries__gt=0).update(tries=F("tries") - 1)
        elif check.passed and self._is_open() and not self._presence.exclude(marked_by=None).exists():
            mark_present(self.meeting, [self.arrival.person_id], Presence.Way.PHONE)

    @property
    def _presence(self) -> QuerySet[Presence]:
        return self.meeting.presences.filter(person=self.arrival.person_id)

    def _is_open(self) -> bool:
        return open_meetings().filter(pk=self.meeting.pk).exists()
