import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models.incident_kinds import KINDS, RANK_STEP, incident_sentence, labels
from proctoring.attempts.models.sittings import Attempt
from proctoring.vault.fields import SealedFileField


class Incident(models.Model):
    """Times are Unix seconds, and `end` is exclusive."""

    KINDS = labels()

    class Standing(models.TextChoices):
        COUNTS = "counts", _("Needs a look")
        ALLOWED = "allowed", _("Allowed")
        OUTSIDE = "outside", _("Outside the attempt")

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="incidents", db_index=False)
    kind = models.CharField(max_length=20, choices=labels)
    start = models.BigIntegerField()
    raised = models.BigIntegerField()
    end = models.BigIntegerField()
    figures = models.JSONField(default=dict)
    late = models.BooleanField(default=False, help_text="Found in frames that the browser kept while offline.")
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.COUNTS)

    class Meta:
        ordering = ["start", "pk"]
        constraints = [models.UniqueConstraint(fields=["attempt", "kind", "start"], name="one_incident_per_event")]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def seconds(self) -> int:
        return self.end - self.start

    @property
    def severity(self) -> int:
        """Higher is worse: by kind, then by length."""
        return KINDS[self.kind].rank * RANK_STEP + min(self.seconds, RANK_STEP - 1)

    @property
    def sentence(self) -> str:
        return incident_sentence(self.kind, self.seconds, self.figures)


class Evidence(models.Model):
    """One kept frame."""

    class Moment(models.TextChoices):
        BEFORE = "before", _("Before")
        AT = "at", _("During")
        AFTER = "after", _("After")
        SPACED = "spaced", _("Routine picture")
        LATE = "late", _("Sent after a lost connection")
        DOUBT = "doubt", _("When the doubt arose")
        SECOND_LOOK = "looked", _("Second look")
        OWN_FACE = "own_face", _("First seen")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="evidence")
    incident = models.ForeignKey(Incident, models.SET_NULL, null=True, related_name="evidence")
    moment = models.CharField(max_length=10, choices=Moment)
    second = models.BigIntegerField()
    image = SealedFileField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["second"]

    def __str__(self) -> str:
        return f"evidence {self.pk}"
