"""What a student and staff write to each other during an attempt."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models.exams import Exam
from proctoring.attempts.models.sittings import Attempt
from proctoring.people.models import Person


class Announcement(models.Model):
    """For a whole exam. Each attempt whose page it reaches gets a `Message` of its own."""

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="announcements")
    by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    groups = models.JSONField(null=True, help_text="The LMS's ids of those that it is for. Null for everybody.")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"announcement {self.pk}"


class Message(models.Model):
    class Kind(models.TextChoices):
        REQUEST = "request", _("Asked for help")
        ANSWER = "answer", _("Message from staff")
        ANNOUNCEMENT = "announcement", _("Announcement")

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="messages", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+", help_text="A member of staff.")
    announcement = models.ForeignKey(Announcement, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now, db_index=True, help_text="When it was written.")
    open = models.BooleanField(default=False, help_text="A request that staff have yet to deal with.")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["attempt"], condition=models.Q(open=True), name="open_requests")]
        constraints = [models.UniqueConstraint(fields=["attempt", "announcement"], name="announced_once")]

    def __str__(self) -> str:
        return f"message {self.pk}"
