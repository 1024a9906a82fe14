from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lti.access_codes.models import CodedQuiz
from lti.canvas.failures import Failure
from proctoring.people.models import Course, Person, Platform
from proctoring.vault.fields import SealedField


class Site(models.Model):
    """A Canvas site's API key. Tokens go to this address alone, whatever a launch says."""

    platform = models.OneToOneField(Platform, models.CASCADE, related_name="canvas")
    url = models.CharField(max_length=500)
    client_id = models.CharField(max_length=255)
    secret = SealedField()
    has_new_quizzes = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.url


class Connection(models.Model):
    """A course as Canvas's REST API knows it."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="canvas")
    canvas_id = models.PositiveBigIntegerField()
    listed_at = models.DateTimeField(null=True, help_text="When the class list was last read.")

    def __str__(self) -> str:
        return f"Canvas course {self.canvas_id}"


class Token(models.Model):
    """A teacher's OAuth grant, which serves one course."""

    connection = models.OneToOneField(Connection, models.CASCADE, related_name="token")
    person = models.ForeignKey(Person, models.CASCADE, related_name="canvas_tokens")
    canvas_user_id = models.PositiveBigIntegerField()
    access = SealedField()
    refresh = SealedField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"token for {self.connection}"


class Member(models.Model):
    """Who a Canvas user id is. It is kept by course, because a teacher can edit a course's custom fields."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="members")
    person = models.ForeignKey(Person, models.CASCADE, related_name="canvas_members")
    canvas_id = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "canvas_id"], name="one_member_per_canvas_id")]

    def __str__(self) -> str:
        return f"member of {self.connection}"


class Kind(models.TextChoices):
    CLASSIC = "classic", _("Classic Quiz")
    NEW = "new", _("New Quiz")


class Quiz(CodedQuiz):
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="quizzes")
    kind = models.CharField(max_length=10, choices=Kind)
    canvas_id = models.PositiveBigIntegerField()
    code_in_lms = SealedField(default=b"", db_column="code_in_canvas", help_text="As last read. Students get this one.")

    busy_until = models.DateTimeField(default=timezone.now, help_text="A worker's claim on it.")
    failure = models.CharField(max_length=20, choices=Failure, blank=True)
    report_id = models.PositiveBigIntegerField(null=True, help_text="The progress of an awaited New Quizzes report.")
    report_asked_at = models.DateTimeField(default=timezone.now)
    report_basis = models.CharField(max_length=64, blank=True, help_text="A hash of what was submitted by then.")

    def __str__(self) -> str:
        return f"{self.kind} quiz {self.canvas_id}"
