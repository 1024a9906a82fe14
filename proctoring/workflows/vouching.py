"""Staff's word on who a student is, in place of a face check. It covers only what they were shown."""

from django.db import transaction
from django.db.models import Q

from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Attempt, Basis, Browser, Cause, Confirmation, Watch
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Person
from proctoring.workflows.results import refresh_result
from proctoring.workflows.sittings import open_sitting
from proctoring.workflows.stages import locate


@transaction.atomic
def admit(browser: Browser, staff: Person, how: str) -> None:
    """Opens a sitting for this browser alone. The caller holds the attempt's lock."""
    attempt = browser.attempt
    arrival = Arrival(attempt.person_id, browser.device, attempt.pk, lms_session=browser.lms_session)
    watched = locate(arrival).may_film and browser.stuck not in {Basis.NO_CAMERA, Basis.BLOCKED}
    open_sitting(attempt, arrival, Basis.STAFF, watched=watched, confirmation=_give_word(attempt, staff, how))
    record(staff, Action.ADMITTED, attempt, subject=attempt.person)


@transaction.atomic
def confirm_sittings(attempt: Attempt, staff: Person, how: str) -> Attempt:
    """Covers the sittings so far that lack a check. The caller holds the attempt's lock."""
    covered = attempt.sittings.filter(confirmation=None)
    if attempt.cause not in {Cause.OPENED_TO_ALL, Cause.PROCTORING_OFF, Cause.SITE_OPENED}:
        covered = covered.exclude(Q(basis=Basis.CHECKED, excused_at=None))
    unlike = Watch.objects.filter(sitting__in=covered, passed_check=None).exclude(enrolment=None)
    unlike.update(enrolment=None, wants_own_face=True)
    covered.update(confirmation=_give_word(attempt, staff, how))
    record(staff, Action.CONFIRMED, attempt, subject=attempt.person)
    return refresh_result(attempt.pk)


def _give_word(attempt: Attempt, staff: Person, how: str) -> Confirmation:
    return attempt.confirmations.create(by=staff, how=how[:255])
