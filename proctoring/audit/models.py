from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.people.models import Person, Platform


class Action(models.TextChoices):
    VIEWED_FACE = "viewed_face", _("Viewed a face")
    DECIDED = "decided", _("Decided")
    ADMITTED = "admitted", _("Admitted a student")
    EXPORTED = "exported", _("Exported")
    IMPORTED = "imported", _("Imported")
    GRANTED = "granted", _("Changed a grant")
    CHANGED_SETTINGS = "changed_settings", _("Changed settings")
    RULED_ON_ENROLMENT = "ruled_on_enrolment", _("Ruled on an enrolment")
    ERASED = "erased", _("Withdrawal or erasure")


class Entry(models.Model):
    """Names people by reference alone, so that it is pseudonymous once they are erased."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    platform = models.ForeignKey(Platform, models.CASCADE, null=True, related_name="+")
    action = models.CharField(max_length=30, choices=Action)
    actor = models.ForeignKey(Person, models.DO_NOTHING, db_constraint=False, null=True, related_name="+")
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    subject = models.ForeignKey(Person, models.DO_NOTHING, db_constraint=False, null=True, related_name="+")
    target = models.CharField(max_length=100, blank=True)
    detail = models.CharField(max_length=500, blank=True)

    def __str__(self) -> str:
        return f"{self.action} {self.target}"
