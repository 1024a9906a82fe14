"""A student's way into a quiz. Where they stand is read from the database each time, so any reload resumes."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import NamedTuple

from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.findings import try_to_store
from proctoring.attempts.models import Allowance, Attempt, Basis, Check, Sitting
from proctoring.attempts.rules import RULES
from proctoring.enrolment.consent import consent_in_force
from proctoring.enrolment.galleries import AlreadyEnrolled, usable_enrolment
from proctoring.enrolment.models import Consent
from proctoring.enrolment.rebuilding import restore_poses
from proctoring.people.models import Person
from proctoring.planning.readiness import note_practice
from proctoring.recognition.judging.gallery import Gallery
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.sittings import open_sitting


class Stage(StrEnum):
    CONSENT = auto()
    ENROL = auto()
    CHECK = auto()
    STAFF = auto()
    """No face check will be made, so staff confirm identity."""
    SITTING = auto()
    ENDED = auto()
    PRESENT = auto()
    """A phone's check-in is done."""
    EXPIRED = auto()
    """A phone's scan has run out."""


@dataclass(frozen=True)
class EntryState:
    stage: Stage
    person: Person
    attempt: Attempt | None
    allowances: tuple[str, ...] = ()
    sitting: Sitting | None = None
    enrolment_id: int | None = None
    tries: int = 0
    """Failed since the student was last let in."""
    way_on: Basis | None = None
    """Why the student need not pass a check, unless the exam has them wait for staff."""
    may_film: bool = False
    has_sat: bool = False

    @property
    def may_try(self) -> bool:
        return self.stage in {Stage.ENROL, Stage.CHECK} and self.tries < RULES.most_tries

    @property
    def waits_for_staff(self) -> bool:
        """Whether a dead end leads to staff, and not on to the quiz."""
        exempt = self.way_on is Basis.ARRANGED and not self.may_film
        outside = self.stage not in {Stage.SITTING, Stage.ENDED}
        exam = self.attempt and self.attempt.exam
        # While the LMS lets everybody else straight in, nobody is left waiting at our door.
        gated = exam and exam.enabled and not (exam.is_open_to_all or self.person.platform.is_open_to_all)
        return bool(exam and exam.waits_for_staff and gated and outside and not exempt)

    @property
    def may_have_started(self) -> bool:
        """The LMS's report of the start may still be on its way."""
        return self.has_sat or bool(self.attempt and (self.attempt.started_at or self.attempt.lms_id))


class Captured(NamedTuple):
    gallery: Gallery | None
    """There if it passed."""
    refusal: str
    portrait: bytes | None


def locate(arrival: Arrival) -> EntryState:
    person = Person.objects.select_related("platform").get(pk=arrival.person_id)
    if arrival.attempt_id is None:
        return _before_sitting(person, None)
    attempt = person.attempts.select_related("exam").get(pk=arrival.attempt_id)
    if attempt.ended_at:
        return EntryState(Stage.ENDED, person, attempt)
    here = attempt.sittings.filter(closed_at=None, device=arrival.device, lms_session=arrival.lms_session).first()
    if here:
        return EntryState(Stage.SITTING, person, attempt, tuple(attempt.allowances), here)
    return replace(_before_sitting(person, attempt), has_sat=attempt.sittings.exists())


def go_on(arrival: Arrival, without_camera: bool, why: Basis = Basis.NO_CAMERA) -> None:
    """Takes the way on, if there is one. Only the browser knows that it cannot film, so it is believed."""
    place = locate(arrival)
    if place.attempt and place.stage not in {Stage.SITTING, Stage.ENDED}:
        basis = place.way_on or (why if without_camera else None)
        # Where nobody is recognised, the camera is all the check that there is.
        arranged = basis is Basis.ARRANGED and not without_camera
        if basis and (arranged or not place.waits_for_staff):
            open_sitting(place.attempt, arrival, basis, watched=place.may_film and not without_camera)


def begin_try(place: EntryState) -> Check:
    """A practice run's is never saved."""
    check = Check(enrolling=place.stage is Stage.ENROL)
    if place.attempt:
        check.attempt = place.attempt
        check.save()
    return check


def note_kept_waiting(check: Check) -> None:
    Check.objects.filter(pk=check.pk, refusal=Check.INTERRUPTED).update(refusal=Check.KEPT_WAITING)


def finish_try(arrival: Arrival, check: Check, captured: Captured) -> None:
    place, (gallery, refusal, portrait) = locate(arrival), captured
    # Consent may have been withdrawn, or staff may have admitted the student, while the try ran.
    if place.stage is not (Stage.ENROL if check.enrolling else Stage.CHECK):
        return
    if not check.enrolling and (enrolment := usable_enrolment(place.person)):
        if enrolment.created_at > check.at:
            return  # The face was compared with an enrolment that has since been replaced.
        if gallery:
            restore_poses(enrolment, gallery)
    if check.enrolling and gallery and portrait:
        try:
            enrol(place.person, gallery, portrait)
            portrait = None
        except AlreadyEnrolled:
            return
        except OSError:
            gallery, refusal = None, Check.OURS
    check.passed, check.refusal = gallery is not None, refusal
    if place.attempt:
        # An enrolment makes the same turns as a check, and so serves as one. Without today's faces, a match needs less.
        check.faces = gallery.to_bytes() if gallery and not place.attempt.start_only else None
        check.portrait = try_to_store(portrait) if portrait else ""
        check.save()
        if gallery:
            open_sitting(place.attempt, arrival, Basis.CHECKED, watched=True, check=check)


@dataclass(frozen=True)
class CheckFlow:
    """The steps of the check, for a quiz or a practice run. `CheckIn` adapts them to a room."""

    arrival: Arrival

    @property
    def is_practice(self) -> bool:
        return self.arrival.attempt_id is None

    def locate(self) -> EntryState:
        return locate(self.arrival)

    def begin(self, place: EntryState) -> Check:
        return begin_try(place)

    def finish(self, check: Check, captured: Captured) -> None:
        finish_try(self.arrival, check, captured)
        if check.passed and (self.is_practice or self.arrival.attempt_id):
            note_practice(self.arrival.person_id)


def _before_sitting(person: Person, attempt: Attempt | None) -> EntryState:
    allowances = tuple(allowances_for(person, attempt.exam if attempt else None))
    place = EntryState(Stage.STAFF, person, attempt, allowances)
    # Somebody who sits one exam on campus may still want to practise for the others.
    if Allowance.NO_BIOMETRICS in allowances or (attempt and Allowance.ON_CAMPUS in allowances):
        return replace(place, way_on=Basis.ARRANGED)
    consent = consent_in_force(person)
    if consent is None:
        return replace(place, stage=Stage.CONSENT)
    if consent.answer != Consent.Answer.GIVEN:
        return replace(place, way_on=Basis.DECLINED)
    if person.platform.presence_only:
        return replace(place, way_on=Basis.ARRANGED, may_film=True)

    enrolment = usable_enrolment(person)
    refusals = _refusals_since_last_sitting(attempt) if attempt else []
    way_on = Basis.SERVICE_FAILED if {Check.OURS, Check.KEPT_WAITING} & {*refusals} else Basis.CHECKS_FAILED
    return replace(
        place,
        stage=Stage.CHECK if enrolment else Stage.ENROL,
        enrolment_id=enrolment.pk if enrolment else None,
        tries=len(refusals),
        way_on=way_on if len(refusals) >= RULES.tries_before_going_on or Check.KEPT_WAITING in refusals else None,
        may_film=True,
    )


def _refusals_since_last_sitting(attempt: Attempt) -> list[str]:
    last = attempt.sittings.last()
    failed = attempt.checks.filter(passed=False, at__gte=last.opened_at if last else attempt.created_at)
    return list(failed.values_list("refusal", flat=True))
