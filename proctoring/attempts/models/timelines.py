"""The record that a timeline is derived from. Seconds are Unix seconds, and an `end` is exclusive."""

from django.db import models

from proctoring.attempts.models.sittings import Check, Sitting
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Platform
from proctoring.vault.fields import SealedField


class Watch(models.Model):
    """All that a worker reads and writes for an open, watched sitting: one narrow row."""

    sitting = models.OneToOneField(Sitting, models.CASCADE, primary_key=True, related_name="watch")
    enrolment = models.ForeignKey(Enrolment, models.SET_NULL, null=True, related_name="+")
    passed_check = models.ForeignKey(Check, models.SET_NULL, null=True, related_name="+")
    wants_own_face = models.BooleanField(default=False, help_text="Its first plain face is to be the reference.")
    own_face = SealedField(null=True, help_text="That face's gallery.")
    state = SealedField()
    revision = models.PositiveIntegerField(default=0, help_text="Counts changes to the state that no frame made.")
    start = models.BigIntegerField()
    marks = models.TextField(help_text="The newest seconds, a letter each, until they fill a chunk.")

    def __str__(self) -> str:
        return f"watch {self.pk}"


class Chunk(models.Model):
    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="chunks")
    start = models.BigIntegerField()
    marks = models.TextField()

    def __str__(self) -> str:
        return f"chunk {self.pk}"


class Heard(models.Model):
    """Seconds in which a web process received a frame. Any of them that has no outcome is our failure."""

    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="heard", db_index=False)
    start = models.BigIntegerField()
    end = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sitting", "start"], name="one_run_per_start")]

    def __str__(self) -> str:
        return f"heard {self.pk}"


class Heartbeat(models.Model):
    """One row: the last second at which any web process could reach the database."""

    second = models.BigIntegerField()

    def __str__(self) -> str:
        return f"heartbeat {self.second}"


class Outage(models.Model):
    """Seconds in which Sameface was down, or in which one platform could not reach it."""

    platform = models.ForeignKey(Platform, models.CASCADE, null=True, related_name="+")
    start = models.BigIntegerField()
    end = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"outage {self.pk}"
