"""Opening, leasing and closing sittings."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Max
from django.db.models.functions import Length
from django.utils import timezone

from proctoring.attempts.allowances import allowances_for
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.findings import absorb_late_incidents, save_findings
from proctoring.attempts.models import (
    Attempt,
    Basis,
    Check,
    Chunk,
    Confirmation,
    Message,
    Result,
    Sitting,
    Snapshot,
    Watch,
)
from proctoring.attempts.outages import outages_between
from proctoring.attempts.results import lock
from proctoring.attempts.rules import RULES
from proctoring.attempts.timeline import marks_of, second_of, write_marks
from proctoring.enrolment.consent import consent_in_force, has_consented
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Person
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.judging.state import State
from proctoring.recognition.pipeline.watch import finish
from proctoring.workflows.browsers import present, seconds_waited
from proctoring.workflows.notifications import tell_sockets
from proctoring.workflows.results import refresh_result


@transaction.atomic
def open_sitting(
    attempt: Attempt,
    arrival: Arrival,
    basis: Basis,
    *,
    watched: bool,
    check: Check | None = None,
    confirmation: Confirmation | None = None,
) -> Sitting | None:
    """None if the attempt has ended meanwhile."""
    attempt, now = lock(attempt.pk), timezone.now()
    if attempt.ended_at:
        return None
    close_sitting(attempt, Sitting.Closure.REPLACED)
    # A break that was allowed when it was taken stays allowed.
    already_allowed = attempt.allowances if attempt.sittings.exists() else []
    allowances = sorted({*already_allowed, *allowances_for(attempt.person, attempt.exam)})
    # Where nobody is to be recognised, the camera can still show that somebody is there.
    recognised = basis != Basis.ARRANGED and _may_recognise(attempt.person)
    enrolment = usable_enrolment(attempt.person) if recognised else None
    own = {"device": arrival.device, "lms_session": arrival.lms_session}
    sitting = attempt.sittings.create(
        basis=basis,
        watched=watched and not attempt.start_only,
        consent=consent_in_force(attempt.person),
        enrolment=enrolment,
        confirmation=confirmation,
        waited_seconds=sum(seconds_waited(browser, now) for browser in attempt.browsers.filter(**own)),
        **own,
    )
    attempt.browsers.filter(**own).update(waiting_since=None, stuck="")
    Snapshot.objects.filter(browser__in=attempt.browsers.filter(**own)).delete()
    # The student may have moved to this browser from one where they waited, which does not wait on behind them.
    attempt.browsers.exclude(pk__in=present()).delete()
    if sitting.watched:
        # Whoever staff admit may be unlike their enrolment, so they are compared with themselves.
        reference = None if confirmation else enrolment
        Watch.objects.create(
            sitting=sitting,
            enrolment=reference,
            passed_check=check,
            wants_own_face=recognised and not (reference or check),
            state=State().to_bytes(),
            start=second_of(now),
        )
    if enrolment:
        Enrolment.objects.filter(pk=enrolment.pk).update(last_used_at=now)
    judged = {"engine": settings.SAMEFACE_ENGINE, "policy": DEFAULT_POLICY.version}
    Attempt.objects.filter(pk=attempt.pk).update(
        allowances=allowances, **judged if sitting.watched or basis == Basis.CHECKED else {}
    )
    refresh_result(attempt.pk)
    return sitting


def _may_recognise(person: Person) -> bool:
    return has_consented(person) and not person.platform.presence_only


def close_sitting(attempt: Attempt, closure: Sitting.Closure) -> None:
    """The caller holds the attempt's lock, and refreshes its result afterwards."""
    tell_sockets(attempt.pk)
    sitting = attempt.sittings.filter(closed_at=None).first()
    if sitting is None:
        return
    if watch := Watch.objects.select_for_update().filter(sitting=sitting).first():
        step = finish(DEFAULT_POLICY, State.from_bytes(bytes(watch.state)))
        Chunk.objects.create(
            sitting=sitting, start=watch.start, marks=write_marks(watch.start, watch.marks, marks_of(step.outcomes))
        )
        save_findings(attempt.pk, step.findings)
        absorb_late_incidents(attempt.pk)
        attempt.checks.filter(at__lte=sitting.opened_at).update(faces=None)
        watch.delete()
    sitting.closed_at, sitting.closure = timezone.now(), closure
    sitting.save(update_fields=["closed_at", "closure"])


@transaction.atomic
def end_sitting(attempt: Attempt, closure: Sitting.Closure) -> None:
    close_sitting(lock(attempt.pk), closure)
    refresh_result(attempt.pk)


def silence_of(sitting: Sitting, now: int) -> int:
    """Seconds since a frame last arrived, as a web process or a worker has recorded: either may be stuck."""
    judged = (
        Watch.objects.filter(sitting=sitting).exclude(marks="").values_list(F("start") + Length("marks"), flat=True)
    )
    return now - max(second_of(sitting.opened_at), sitting.heard.aggregate(last=Max("end"))["last"] or 0, *judged)


def is_leasable(attempt: Attempt, lms_session: str) -> bool:
    sitting = attempt.sittings.filter(closed_at=None, lms_session=lms_session).first()
    return sitting is not None and allows_lease(sitting)


def allows_lease(sitting: Sitting, just_heard: bool = False) -> bool:
    """Leases follow frames received, never verdicts, so a dead worker locks nobody out."""
    if just_heard or sitting.excused_at or not sitting.watched:
        return True
    return _own_silence(sitting, second_of(timezone.now())) <= RULES.lease_silence_seconds


@transaction.atomic
def excuse_lost_camera(sitting: Sitting, why: Basis = Basis.NO_CAMERA) -> bool:
    """Lets the student go on, once the server too has seen no frame for a minute."""
    lock(sitting.attempt_id)
    now = timezone.now()
    if silence_of(sitting, second_of(now)) < RULES.camera_lost_seconds - RULES.slack_seconds:
        return False
    Sitting.objects.filter(pk=sitting.pk, excused_at=None).update(excused_at=now, excused_for=why)
    refresh_result(sitting.attempt_id)
    return True


def sweep_sittings() -> None:
    """A silent browser triggers no task, so this records its gap, and in the end closes its sitting."""
    now = timezone.now()
    open_sittings = Sitting.objects.filter(closed_at=None).annotate(last=Max("heard__end"))
    for sitting in open_sittings.select_related("attempt__person"):
        silence = second_of(now) - (sitting.last or second_of(sitting.opened_at))
        if now - sitting.opened_at > timedelta(seconds=RULES.sitting_limit_seconds):
            _close_if_still_open(sitting, Sitting.Closure.TOO_LONG)
        elif sitting.watched and silence >= RULES.unmonitored_seconds:
            if not sitting.excused_at and _own_silence(sitting, second_of(now)) > RULES.abandoned_seconds:
                _close_if_still_open(sitting, Sitting.Closure.ABANDONED)
            else:
                refresh_result(sitting.attempt_id)


def sweep_attempts() -> None:
    """Derives again a few of the results that an upgrade outdated, and deletes launches that led to nothing."""
    for pk in Attempt.objects.filter(outdated=True).values_list("pk", flat=True)[:200]:
        refresh_result(pk)
    long_ago = timezone.now() - timedelta(seconds=RULES.unstarted_seconds)
    unused = Attempt.objects.filter(result=Result.NOT_STARTED, created_at__lt=long_ago, lms_id="", staged=False)
    unused = unused.exclude(messages__kind=Message.Kind.REQUEST)
    unused.filter(checks=None, case=None).exclude(browsers__seen_at__gt=long_ago).delete()


@transaction.atomic
def _close_if_still_open(sitting: Sitting, closure: Sitting.Closure) -> None:
    if lock(sitting.attempt_id).sittings.filter(pk=sitting.pk, closed_at=None).exists():
        end_sitting(sitting.attempt, closure)


def _own_silence(sitting: Sitting, now: int) -> int:
    """Nobody could reach us during an outage, so the silence counts from its end."""
    silence = silence_of(sitting, now)
    outages = outages_between(sitting.attempt.person.platform_id, now - silence, now)
    return min([silence, *(now - outage.end for outage in outages)])
