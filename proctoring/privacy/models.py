import uuid
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Attempt
from proctoring.people.models import Person, Platform
from proctoring.vault.rules import Cutoffs

WARNING = timedelta(days=30)
"""How long before evidence that nobody has reviewed is deleted that staff are told."""


def _days(label: Any, default: int, least: int) -> "models.PositiveSmallIntegerField[int, int]":
    limits = [MinValueValidator(least), MaxValueValidator(3650)]
    return models.PositiveSmallIntegerField(label, default=default, validators=limits)


class PrivacySettings(models.Model):
    """How long a platform keeps things, and how it says so. With no row, the defaults hold."""

    platform = models.OneToOneField(Platform, models.CASCADE, primary_key=True, related_name="+")
    own_words = models.TextField(blank=True, help_text="In place of the default opening of the notice, in English.")
    other_openings = models.JSONField(default=dict, help_text="The same in other languages, by their codes.")
    clear_days = _days(_("Pictures of a clear attempt"), 30, least=1)
    closed_days = _days(_("Pictures of a case, once it is closed"), 90, least=1)
    unopened_days = _days(_("Pictures of an attempt that nobody reviews"), 365, least=2 * WARNING.days)
    enrolment_days = _days(_("An enrolment, after its last use"), 365, least=7)
    record_days = _days(_("Results, decisions and attendance"), 730, least=2 * WARNING.days)
    # The EU AI Act has a high-risk system's logs kept for at least six months.
    audit_days = _days(_("The audit log"), 730, least=184)

    PERIODS = ("clear_days", "closed_days", "unopened_days", "enrolment_days", "record_days", "audit_days")

    class Meta:
        db_table = "privacy_terms"

    def __str__(self) -> str:
        return f"privacy of platform {self.pk}"

    @classmethod
    def of(cls, platform_id: int) -> "PrivacySettings":
        return cls.objects.filter(pk=platform_id).first() or cls(platform_id=platform_id)

    def cutoffs(self) -> Cutoffs:
        now = timezone.now()
        moments = {name.removesuffix("_days"): now - timedelta(days=getattr(self, name)) for name in self.PERIODS}
        return Cutoffs(self.platform_id, now, **moments)


class Request(models.Model):
    """A withdrawal or an erasure, and afterwards its receipt. It names nobody."""

    class Kind(models.TextChoices):
        WITHDRAWAL = "withdrawal", _("Withdrawal of consent")
        ERASURE = "erasure", _("Erasure")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=20, choices=Kind)
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="+")
    person = models.ForeignKey(Person, models.DO_NOTHING, db_constraint=False, related_name="+")
    person_created_at = models.DateTimeField(help_text="After a restore, the same number may go to somebody else.")
    by_administrator = models.BooleanField(default=False)
    asked_at = models.DateTimeField(default=timezone.now)
    completed_at = models.DateTimeField(null=True, help_text="Null while a hold keeps something.")
    removed = models.JSONField(default=dict, help_text="How many of each kind of thing.")
    announced = models.BooleanField(default=False, help_text="Staff have been mailed that it waits.")
    begun = models.BooleanField(default=False, help_text="What is never held has gone. Any such row now is newer.")

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def address(self) -> str:
        """Of the receipt."""
        return settings.SAMEFACE_URL + reverse("student:receipt", args=[self.pk])

    @property
    def requester(self) -> Person | None:
        return Person.objects.filter(pk=self.person_id, created_at=self.person_created_at).first()


class ExpiryWarning(models.Model):
    """Staff have been told that an attempt's evidence is about to go unreviewed."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="expiry_warning")
    at = models.DateTimeField(default=timezone.now)
    announced = models.BooleanField(default=False, help_text="Staff have been mailed too.")

    def __str__(self) -> str:
        return f"warning for attempt {self.pk}"

    @property
    def deleted_from(self) -> datetime:
        return self.at + WARNING


class JobRun(models.Model):
    """When a periodic task last finished without an error."""

    task = models.CharField(primary_key=True, max_length=200)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.task
