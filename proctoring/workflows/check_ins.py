"""A phone's way from a scan to the register. Consent and enrolment are those of a practice run."""

from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import F, QuerySet

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Check
from proctoring.attempts.rules import RULES
from proctoring.people.models import Person
from proctoring.rooms.exemptions import is_without_biometrics
from proctoring.rooms.models import Meeting, Presence
from proctoring.rooms.register import mark_present
from proctoring.rooms.scans import Scan, open_meetings
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.stages import Captured, EntryState, Stage, finish_try, locate


class End(StrEnum):
    PRESENT = auto()
    EXPIRED = auto()


@dataclass(frozen=True)
class CheckIn:
    meeting: Meeting
    scan: Scan
    arrival: Arrival

    def stand(self) -> tuple[Stage | End, EntryState]:
        place, presence = locate(self.arrival), self._presence.first()
        if presence and presence.way:
            return End.PRESENT, place
        if self.scan.expired or not self._is_open():
            return End.EXPIRED, place
        # What staff have struck off, only staff can put back.
        spent = presence and (presence.marked_by_id or presence.tries >= RULES.most_tries)
        return (Stage.STAFF if spent or is_without_biometrics(place.person) else place.stage), place

    def answer(self, version: int, given: bool) -> bool:
        """False if the notice has changed since the page was shown."""
        stage, place = self.stand()
        notice = notice_in_force(place.person.platform)
        if stage is Stage.CONSENT and notice.version == version:
            answer_notice(place.person, notice, given)
        return notice.version == version

    def begin(self) -> EntryState | None:
        """A check counts as it begins, so that walking away is no free retry."""
        stage, place = self.stand()
        if stage is Stage.CHECK:
            Presence.objects.get_or_create(meeting=self.meeting, person=place.person)
            self._presence.update(tries=F("tries") + 1)
        return place if stage in {Stage.ENROL, Stage.CHECK} else None

    def finish(self, enrolling: bool, captured: Captured) -> Check:
        """Of a check, no picture and no template is kept. The `Check` is never saved."""
        check = Check(enrolling=enrolling)
        if is_without_biometrics(Person.objects.get(pk=self.arrival.person_id)):  # given while the camera ran
            return check
        finish_try(self.arrival, check, captured.gallery, captured.refusal, captured.portrait)
        if not enrolling and check.refusal == Check.OURS:
            self._presence.filter(tries__gt=0).update(tries=F("tries") - 1)
        elif not enrolling and check.passed and self._is_open() and self._presence.filter(marked_by=None).exists():
            mark_present(self.meeting, [self.arrival.person_id], Presence.Way.PHONE)
        return check

    @property
    def _presence(self) -> QuerySet[Presence]:
        return self.meeting.presences.filter(person=self.arrival.person_id)

    def _is_open(self) -> bool:
        return open_meetings().filter(pk=self.meeting.pk).exists()
