import uuid
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models.exams import Exam
from proctoring.attempts.wording import refusal_text
from proctoring.enrolment.models import Consent, Enrolment
from proctoring.people.models import Person
from proctoring.vault.fields import SealedField, SealedFileField


class Result(models.TextChoices):
    NOT_STARTED = "not_started", _("Not started")
    RUNNING = "running", _("In progress")
    CLEAR = "clear", _("Clear")
    FLAGGED = "flagged", _("Flagged")
    CONFIRMED = "confirmed", _("Confirmed by staff")
    INCOMPLETE = "incomplete", _("Incomplete")


class Basis(models.TextChoices):
    """What opened a sitting."""

    CHECKED = "checked", _("Passed the check")
    STAFF = "staff", _("Admitted by staff")
    CHECKS_FAILED = "checks_failed", _("Went on after three failed tries")
    DECLINED = "declined", _("Went on without consenting to face checks")
    NO_CAMERA = "no_camera", _("Went on without a working camera")
    SERVICE_FAILED = "service_failed", _("Went on because Sameface could not run the check")
    BLOCKED = "blocked", _("Went on because the network blocks the camera's connection")
    ARRANGED = "arranged", _("No face check, by arrangement")


class Cause(models.TextChoices):
    """Why an attempt is incomplete. None of these is an accusation."""

    CHECKS_FAILED = "checks_failed", _("The student went on after three failed tries at enrolment or the check.")
    DECLINED = "declined", _("The student declined face checks, so Sameface cannot say who sat.")
    NO_CAMERA = "no_camera", _("The student went on without a working camera.")
    SERVICE_FAILED = "service_failed", _("Sameface failed to run the check. This is our failure, not the student's.")
    ARRANGED = "arranged", _("No face check was to be made, so Sameface cannot say who sat.")
    BLOCKED = "blocked", _("The student went on because their network blocked the camera's connection.")
    STAFF = "staff", _("A browser went in on an admission that staff had given before it arrived.")
    NO_CHECK = "no_check", _("The student never reached Sameface's check.")
    OPENED_TO_ALL = "opened_to_all", _("Unmonitored, because an instructor had opened the quiz to everyone.")
    SITE_OPENED = "site_opened", _("Unmonitored, because the outage switch had opened every quiz in the LMS.")
    SAVED_ELSEWHERE = "saved_elsewhere", _("The LMS saved answers from a login other than the one being watched.")
    OTHER_BROWSER = "other_browser", _("The quiz was opened or answered in a second browser, under the same login.")
    PROCTORING_OFF = "proctoring_off", _("Sat with proctoring off, for all or part of the attempt.")
    START_UNKNOWN = "start_unknown", _("The LMS has not confirmed when the attempt started.")
    END_UNKNOWN = "end_unknown", _("The LMS has not confirmed that the attempt ended.")
    ENROLMENT_REJECTED = "enrolment_rejected", _("Staff rejected the enrolment that this attempt was compared with.")
    TWO_ENROLMENTS = (
        "two_enrolments",
        _("A face was enrolled anew during the attempt, so Sameface cannot say that one person sat throughout."),
    )
    OFFLINE = (
        "offline",
        _("The connection was lost. The browser kept pictures and sent them later, but those do not count as watched."),
    )
    ABANDONED = "abandoned", _("The student left without submitting, and the LMS ended the attempt at its deadline.")
    DOUBT_OPEN = "doubt_open", _("A doubt about the picture was not settled by a second look.")
    MISMATCH_OPEN = (
        "mismatch_open",
        _("A picture did not match, and Sameface failed to judge the seconds around it, so it cannot say who sat."),
    )
    UNJUDGED = "unjudged", _("Pictures that arrived late have not been judged.")
    OURS = "ours", _("Sameface failed to judge much of the attempt. This is our failure, not the student's.")
    GAPS = "gaps", _("Pictures stopped arriving too often, as on a poor connection.")
    SELDOM_SEEN = "seldom_seen", _("The face could not be seen well for enough of the time.")


UNGATED = (Cause.PROCTORING_OFF, Cause.OPENED_TO_ALL, Cause.SITE_OPENED)
"""The ways in which an LMS lets a student sit without Sameface. Each is also a field of the attempt."""
WENT_IN_UNCHECKED = (
    Cause.CHECKS_FAILED,
    Cause.DECLINED,
    Cause.NO_CAMERA,
    Cause.SERVICE_FAILED,
    Cause.ARRANGED,
    Cause.BLOCKED,
    Cause.STAFF,
    *UNGATED,
)
"""Nobody has said who sat, and staff's word would settle it."""

UNLIKE_PREDECESSOR = _("The student enrolled again, and the face did not match their confirmed enrolment.")


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def begun(self) -> Self:
        """Without launches that led to nothing, not even a try at the check or a request for help."""
        tried = Check.objects.filter(attempt=models.OuterRef("pk"))
        # As an anti-join. Under an OR, PostgreSQL plans the subquery for every row.
        idle = Attempt.objects.filter(~models.Exists(tried), result=Result.NOT_STARTED, pk=models.OuterRef("pk"))
        return self.filter(~models.Exists(idle.exclude(messages__kind="request")))


def on_confirmed_identity() -> models.Q:
    """Attempts whose every sitting opened with a check against a confirmed enrolment, or has staff's word for it."""
    sittings = Sitting.objects.filter(attempt=models.OuterRef("pk"))
    doubtful = sittings.filter(confirmation=None).exclude(
        basis=Basis.CHECKED, enrolment__status=Enrolment.Status.CONFIRMED
    )
    return models.Q(result=Result.CONFIRMED) | models.Q(models.Exists(sittings), ~models.Exists(doubtful))


class Attempt(models.Model):
    """One LMS attempt. The launch makes its row, which no list shows until it has `begun`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    exam = models.ForeignKey(Exam, models.PROTECT, related_name="attempts")
    person = models.ForeignKey(Person, models.CASCADE, related_name="attempts")
    number = models.PositiveIntegerField()
    lms_id = models.CharField(max_length=255, blank=True)
    staged = models.BooleanField(default=False, help_text="A sample made from portraits.")
    created_at = models.DateTimeField(default=timezone.now)

    # What the LMS confirmed
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    opened_to_all = models.BooleanField(default=False)
    site_opened = models.BooleanField(default=False, help_text="The outage switch was on for some of it.")
    saved_elsewhere = models.BooleanField(default=False)
    other_browser = models.BooleanField(default=False)
    proctoring_off = models.BooleanField(default=False)
    abandoned = models.BooleanField(default=False, help_text="The student never submitted, and the LMS ended it.")

    # What was in force
    start_only = models.BooleanField(default=False)
    allowances = models.JSONField(default=list)
    engine = models.CharField(max_length=20, blank=True)
    policy = models.CharField(max_length=40, blank=True)

    # Derived by `results.refresh_result`, and by nothing else
    result = models.CharField(max_length=20, choices=Result, default=Result.NOT_STARTED)
    cause = models.CharField(max_length=20, choices=Cause, blank=True)
    severity = models.PositiveIntegerField(default=0)
    enrolment = models.ForeignKey(
        Enrolment, models.SET_NULL, null=True, related_name="+", help_text="The one that all of its sittings had."
    )
    outdated = models.BooleanField(default=False, help_text="An upgrade changed the rules since it was derived.")
    corrected_from = models.CharField(
        max_length=20, choices=Result, blank=True, help_text="The result before an upgrade changed it."
    )

    objects = AttemptQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["result", "-severity"]),
            models.Index(fields=["exam", "person"]),
            models.Index(fields=["ended_at"]),
            models.Index(fields=["id"], condition=models.Q(outdated=True), name="outdated_attempts"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["exam", "person", "lms_id"], condition=~models.Q(lms_id=""), name="one_attempt_per_lms_id"
            )
        ]

    def __str__(self) -> str:
        return f"attempt {self.pk}"

    @property
    def why_ungated(self) -> str:
        """The cause, if the LMS let the student sit without Sameface."""
        return next((cause for cause in UNGATED if getattr(self, cause)), "")

    @property
    def qualification(self) -> str:
        """What must be read beside the result, on every page and in every export."""
        if not self.corrected_from:
            return self._qualification
        corrected = gettext("The result was “%s” until an upgrade of Sameface corrected it.")
        parts = [self._qualification.rstrip("."), corrected % self.get_corrected_from_display()]
        return ". ".join(filter(None, parts))

    @property
    def _qualification(self) -> str:
        if self.result != Result.CLEAR:
            return self.get_cause_display() if self.cause else ""
        confirmed = self.enrolment is not None and self.enrolment.status == Enrolment.Status.CONFIRMED
        words = {
            (False, False): gettext("Same person throughout; identity not confirmed"),
            (False, True): gettext("Same person throughout"),
            (True, False): gettext("Checked at the start only; identity not confirmed"),
            (True, True): gettext("Checked at the start only"),
        }[self.start_only, confirmed]
        if not confirmed and self.enrolment and self.enrolment.like_predecessor is False:
            return f"{words}. {UNLIKE_PREDECESSOR}"
        return words


class Check(models.Model):
    """One try at the check or at enrolment. It is recorded as it begins, so that walking away is no free retry."""

    INTERRUPTED = "interrupted"
    OURS = "ours"
    KEPT_WAITING = "kept_waiting"

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="checks")
    at = models.DateTimeField(default=timezone.now)
    enrolling = models.BooleanField(default=False)
    passed = models.BooleanField(default=False)
    refusal = models.CharField(max_length=40, blank=True, default=INTERRUPTED, help_text="A `Refusal`, or as above.")
    faces = SealedField(null=True, help_text="A passed check's gallery, kept while its sitting is open.")
    portrait = SealedFileField()

    def __str__(self) -> str:
        return f"check {self.pk}"

    @property
    def refusal_sentence(self) -> str:
        if self.refusal == self.INTERRUPTED:
            return gettext("The try was not finished.")
        if self.refusal in {self.OURS, self.KEPT_WAITING}:
            return gettext("Sameface did not answer in time. This is our failure.")
        return str(refusal_text(self.refusal)) if self.refusal else ""


class Confirmation(models.Model):
    """Staff's word on who sat. It covers the sittings that point to it, and no others."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="confirmations")
    by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    how = models.CharField(max_length=255, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"confirmation {self.pk}"


class Browser(models.Model):
    """One browser that has opened the student's page of an attempt which has not ended."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="browsers", db_index=False)
    device = models.CharField(max_length=32)
    lms_session = models.CharField(max_length=255, blank=True)
    connected = models.BooleanField(default=True, help_text="Stays true if its web process dies: see `seen_at`.")
    seen_at = models.DateTimeField(default=timezone.now)
    waiting_since = models.DateTimeField(null=True, help_text="Null once it is in. Time away is left out.")
    stuck = models.CharField(max_length=20, choices=Basis, blank=True, help_text="What is keeping it out.")
    stuck_at = models.DateTimeField(null=True, help_text="When it last became stuck.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "device", "lms_session"], name="one_row_per_browser")]

    def __str__(self) -> str:
        return f"browser {self.pk}"


class Snapshot(models.Model):
    """The latest picture from a browser that waits for staff. It is for their eyes, and is never recognised."""

    browser = models.OneToOneField(Browser, models.CASCADE, related_name="snapshot")
    image = SealedFileField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"snapshot {self.pk}"


class Sitting(models.Model):
    class Closure(models.TextChoices):
        ENDED = "ended", _("The attempt ended")
        REPLACED = "replaced", _("Replaced by a newer sitting")
        ABANDONED = "abandoned", _("The browser fell silent")
        TOO_LONG = "too_long", _("Reached the 12-hour limit")
        WITHDRAWN = "withdrawn", _("Consent was withdrawn")

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="sittings")
    basis = models.CharField(max_length=20, choices=Basis)
    watched = models.BooleanField(help_text="Whether frames are expected.")
    consent = models.ForeignKey(Consent, models.SET_NULL, null=True, related_name="+")
    enrolment = models.ForeignKey(
        Enrolment, models.SET_NULL, null=True, related_name="sittings", help_text="The student's, when it opened."
    )
    confirmation = models.ForeignKey(Confirmation, models.SET_NULL, null=True, related_name="sittings")
    own_face_at = models.DateTimeField(null=True, help_text="From then, frames were compared with the face then seen.")
    device = models.CharField(max_length=32)
    lms_session = models.CharField(max_length=255, blank=True)
    cameras = models.JSONField(
        default=list, help_text="From which second each was used, and the browser's name for it."
    )
    waited_seconds = models.PositiveIntegerField(default=0, help_text="From arriving to getting in.")
    opened_at = models.DateTimeField(default=timezone.now)
    excused_at = models.DateTimeField(null=True, help_text="When the student went on after losing the camera.")
    excused_for = models.CharField(max_length=20, default=Basis.NO_CAMERA, help_text="A `Basis`.")
    late_to = models.BigIntegerField(default=0, help_text="The last second that was judged from a late frame.")
    late_received_to = models.BigIntegerField(default=0, help_text="The last second of which a late frame arrived.")
    closed_at = models.DateTimeField(null=True)
    closure = models.CharField(max_length=20, choices=Closure, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["attempt"], condition=models.Q(closed_at=None), name="one_open_sitting")
        ]

    def __str__(self) -> str:
        return f"sitting {self.pk}"

    @property
    def is_checked(self) -> bool:
        """It passed the check, and the student never went on without the camera."""
        return self.basis == Basis.CHECKED and self.excused_at is None
