from datetime import datetime, timedelta

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import (
    Accommodation,
    Announcement,
    Attempt,
    Browser,
    Check,
    Chunk,
    Confirmation,
    Evidence,
    Exam,
    Heard,
    Heartbeat,
    Incident,
    Message,
    Outage,
    Result,
    SecondLook,
    Sitting,
    Snapshot,
    Watch,
)
from proctoring.attempts.rules import RULES as SITTING_RULES
from proctoring.enrolment.models import Enrolment
from proctoring.vault.rules import Cutoffs, Impersonal, Keep, Part, Personal, Strength, Transient


def finished_before(moment: datetime) -> Q:
    """An LMS may never say that an attempt ended."""
    return Q(ended_at__lt=moment) | Q(ended_at=None, created_at__lt=moment)


def _unless_kept(cutoffs: Cutoffs) -> Q:
    return Q()


def _outlived_its_sitting(cutoffs: Cutoffs) -> Q:
    return Q(at__lt=cutoffs.now - timedelta(seconds=2 * SITTING_RULES.sitting_limit_seconds))


def _on_an_unconfirmed_enrolment(cutoffs: Cutoffs) -> Q:
    """Or a stand-in who enrolled could sit, and have the pictures erased before staff had seen them."""
    unconfirmed = Q(enrolment__status=Enrolment.Status.UNCONFIRMED, result=Result.CLEAR)
    return unconfirmed & ~finished_before(cutoffs.clear)


_SITTING, _SITTER = "sitting__attempt", "sitting__attempt__person"

RULES = [
    Keep(
        Strength.HOLD,
        _("The attempt is in progress."),
        lambda cutoffs: Q(pk__in=Sitting.objects.filter(closed_at=None).values("attempt")),
    ),
    # An attempt that is flagged or incomplete is held until it is reviewed, whatever the LMS has said.
    Keep(
        Strength.HOLD_UNTIL_WARNED,
        _("The learning platform has not confirmed that the attempt ended."),
        lambda cutoffs: Q(ended_at=None, result__in=[Result.RUNNING, Result.CONFIRMED]),
    ),
    Keep(Strength.OWN_REQUEST, _("Staff have yet to confirm whose face was enrolled."), _on_an_unconfirmed_enrolment),
    Keep(Strength.RETENTION, attempts=lambda cutoffs: ~finished_before(cutoffs.clear)),
    Impersonal((Exam, Heartbeat, Outage)),
    Personal(Accommodation, _("Accommodations"), never_held=True, context=("course__title", "exam__title")),
    Personal(
        Evidence,
        _("Pictures from quizzes"),
        person="attempt__person",
        attempt="attempt",
        made="attempt__created_at",
        pictures=Part({"image": ""}, _unless_kept),
    ),
    Personal(
        Check,
        _("Checks"),
        person="attempt__person",
        attempt="attempt",
        made="at",
        templates=Part({"faces": None}, _outlived_its_sitting),
        pictures=Part({"portrait": ""}, _unless_kept),
    ),
    Personal(Incident, _("Incidents"), person="attempt__person", attempt="attempt"),
    # A watch lasts only while its sitting is open, and withdrawing consent closes that.
    Personal(Watch, _("Sittings being watched"), person=_SITTER, attempt=_SITTING, withheld=("state", "own_face")),
    Personal(SecondLook, _("Second looks"), person=_SITTER, attempt=_SITTING),
    Personal(Chunk, _("Timelines"), person=_SITTER, attempt=_SITTING),
    Personal(Heard, _("Seconds in which pictures arrived"), person=_SITTER, attempt=_SITTING),
    Personal(
        Sitting,
        _("Sittings"),
        person="attempt__person",
        attempt="attempt",
        withheld=("device", "lms_session"),
    ),
    Personal(Confirmation, _("Confirmations by staff"), person="attempt__person", attempt="attempt"),
    Personal(Message, _("Messages"), person="attempt__person", attempt="attempt"),
    Transient(Announcement, _outlived_its_sitting),
    Personal(
        Snapshot,
        _("Pictures for staff to admit by"),
        person="browser__attempt__person",
        made="at",
        never_held=True,
        pictures=Part(expires=_outlived_its_sitting),
    ),
    Personal(Browser, _("Open pages"), person="attempt__person", attempt="attempt", withheld=("device", "lms_session")),
    Personal(
        Attempt,
        _("Attempts"),
        attempt="pk",
        made="created_at",
        expires=lambda cutoffs: finished_before(cutoffs.record),
        context=("exam__title", "exam__course__title"),
    ),
]
