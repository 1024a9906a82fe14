from typing import Any, NoReturn

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Attempt, Incident
from proctoring.people.models import Course, Person

TEXT_LIMIT = 4000


class CaseState(models.TextChoices):
    NEW = "new", _("Not yet reviewed")
    OPENED = "opened", _("Opened by staff")
    REOPENED = "reopened", _("New evidence")
    ASKED = "asked", _("Waiting for the student")
    ANSWERED = "answered", _("The student has replied")
    CONTESTED = "contested", _("Contested")
    REFERRED = "referred", _("Referred to a hearing")
    CLEARED = "cleared", _("Cleared")
    UPHELD = "upheld", _("Upheld at a hearing")
    DISMISSED = "dismissed", _("Dismissed at a hearing")


WITH_OFFICERS = (CaseState.OPENED, CaseState.REOPENED, CaseState.ANSWERED, CaseState.CONTESTED)
CLOSED = (CaseState.CLEARED, CaseState.UPHELD, CaseState.DISMISSED)


class Case(models.Model):
    """Where an attempt's review stands. Only `cases` changes it. No row means the same as a `NEW` one."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="case")
    state = models.CharField(max_length=10, choices=CaseState, default=CaseState.NEW, db_index=True)
    assignee = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    changed_at = models.DateTimeField(default=timezone.now, help_text="When it entered this state.")
    closed_at = models.DateTimeField(null=True, help_text="Null unless it is closed now.")
    revision = models.PositiveIntegerField(default=0, help_text="How many decisions and replies it has.")
    replied_at = models.DateTimeField(null=True, help_text="When the student wrote, until an officer next decides.")
    mailed_at = models.DateTimeField(null=True, help_text="When the latest question was emailed to the student.")
    weighed = models.JSONField(default=list, help_text="The grounds that stood at the last decision.")

    def __str__(self) -> str:
        return f"case {self.pk}"


class HistoryIsFinal(Exception):
    pass


class FinalRows(models.QuerySet[Any]):
    def update(self, **fields: Any) -> NoReturn:
        raise HistoryIsFinal

    def delete(self) -> NoReturn:
        raise HistoryIsFinal


class Appended(models.Model):
    """Written once. It goes only with its case."""

    at = models.DateTimeField(default=timezone.now)

    objects = models.Manager.from_queryset(FinalRows)()

    class Meta:
        abstract = True
        ordering = ["pk"]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise HistoryIsFinal
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise HistoryIsFinal


class Decision(Appended):
    class Kind(models.TextChoices):
        """Each value is also the state that it leaves the case in."""

        CLEARED = "cleared", _("Cleared")
        ASKED = "asked", _("Asked the student")
        REFERRED = "referred", _("Referred to a hearing")
        UPHELD = "upheld", _("Upheld at a hearing")
        DISMISSED = "dismissed", _("Dismissed at a hearing")
        OPENED = "opened", _("Case opened")
        REOPENED = "reopened", _("Brought back by new evidence")

    case = models.ForeignKey(Case, models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=10, choices=Kind)
    reason = models.TextField(blank=True)
    in_bulk = models.BooleanField(default=False, help_text="Made for many cases at once, with one reason.")
    by = models.ForeignKey(
        Person, models.SET_NULL, null=True, related_name="+", help_text="Null for Sameface itself, or once erased."
    )

    def __str__(self) -> str:
        return self.get_kind_display()


class Reply(Appended):
    class Kind(models.TextChoices):
        EXPLANATION = "explanation", _("The student explained")
        CONTEST = "contest", _("The student contested the decision")

    case = models.ForeignKey(Case, models.CASCADE, related_name="replies")
    kind = models.CharField(max_length=12, choices=Kind)
    incident = models.ForeignKey(Incident, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    by_link = models.BooleanField(default=False, help_text="Sent by whoever held a link, not after an LMS login.")

    def __str__(self) -> str:
        return self.get_kind_display()


class Link(models.Model):
    """Opens one attempt for a student who cannot reach the LMS."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link {self.pk}"


class Digest(models.Model):
    """When a member of staff was last told of their work."""

    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="+")
    sent_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"digest {self.pk}"


class ApiToken(models.Model):
    class Scope(models.TextChoices):
        READ = "read", _("Read")
        DECIDE = "decide", _("Read and decide")

    person = models.ForeignKey(Person, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.READ)
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="+", help_text="Null for any.")
    roles = models.JSONField(default=dict, help_text="By course id, from the launches of the session that made it.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
