from datetime import timedelta

from django.db import models
from django.utils import timezone

from proctoring.attempts.models import Exam
from proctoring.people.models import Course, Person, Platform

LATELY = timedelta(days=30)
"""For how long a passed check counts as practice. A student's laptop and room change from term to term."""


class ListArrival(models.Model):
    """When the LMS last sent a course's class list, asked or not."""

    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="+")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"class list of course {self.pk}"

    @property
    def is_fresh(self) -> bool:
        """For a coming exam, one arrives at least daily."""
        return timezone.now() - self.at < timedelta(days=2)


class PracticeRun(models.Model):
    """When a person last passed the check, in practice or in a quiz. Nothing else of a practice run is kept."""

    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="+")
    passed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"practice run {self.pk}"


class Reminder(models.Model):
    """Of one exam. One email may carry several."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="+", db_index=False)
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    claimed_at = models.DateTimeField(null=True, help_text="A worker began to send it, so no other may.")
    sent_at = models.DateTimeField(null=True, help_text="The mail server took it.")
    failed_at = models.DateTimeField(null=True, help_text="The mail server last did not.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "exam"], name="one_reminder_of_an_exam")]
        indexes = [models.Index(fields=["asked_at"], condition=models.Q(claimed_at=None), name="unsent_reminders")]

    def __str__(self) -> str:
        return f"reminder {self.pk}"


class ReminderSettings(models.Model):
    platform = models.OneToOneField(Platform, models.CASCADE, primary_key=True, related_name="+")
    days_ahead = models.PositiveSmallIntegerField(null=True, help_text="Null if reminders go only by hand.")

    def __str__(self) -> str:
        return f"reminders of platform {self.pk}"


class WorkerCount(models.Model):
    """One row: how many workers served each queue when they were last asked."""

    frames = models.PositiveIntegerField()
    checks = models.PositiveIntegerField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.frames} frame and {self.checks} check workers"
