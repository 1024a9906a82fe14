from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.languages.readers import current_language
from proctoring.people.models import Person, Platform


class Action(models.TextChoices):
    VIEWED_FACE = "viewed_face", _("Viewed a face")
    DECIDED = "decided", _("Decided")
    ADMITTED = "admitted", _("Admitted a student")
    CONFIRMED = "confirmed", _("Confirmed who sat")
    EXPORTED = "exported", _("Exported")
    IMPORTED = "imported", _("Imported")
    CHANGED_SETTINGS = "changed_settings", _("Changed settings")
    GAVE_ACCOMMODATION = "gave_accommodation", _("Gave an accommodation")
    REMOVED_ACCOMMODATION = "removed_accommodation", _("Removed an accommodation")
    ASKED_TO_REMIND = "asked_to_remind", _("Asked for reminders")
    REMINDED = "reminded", _("Sent reminders")

    GRANTED = "granted", _("Gave access")
    REVOKED = "revoked", _("Revoked access")
    RESET_ACCOUNT = "reset_account", _("Reset an account")
    MADE_LINK = "made_link", _("Made a link to an attempt")

    REGISTERED = "registered", _("Registered Sameface with a platform")
    CHANGED_REGISTRATION = "changed_registration", _("Changed a registration")
    REMOVED_REGISTRATION = "removed_registration", _("Removed a registration")
    DELETED_PLATFORM = "deleted_platform", _("Deleted a platform")

    RULED_ON_ENROLMENT = "ruled_on_enrolment", _("Ruled on an enrolment")
    ASKED_TO_ENROL_AGAIN = "asked_to_enrol_again", _("Asked to enrol again")
    LINKED_ACCOUNTS = "linked_accounts", _("Linked two accounts")
    UNLINKED_ACCOUNT = "unlinked_account", _("Unlinked an account")
    RULED_ON_PAIR = "ruled_on_pair", _("Ruled on a likely pair")

    CREATED_MEETING = "created_meeting", _("Created a meeting")
    CHANGED_MEETING = "changed_meeting", _("Changed a meeting")
    DELETED_MEETING = "deleted_meeting", _("Deleted a meeting")
    CHANGED_REGISTER = "changed_register", _("Changed a register")

    WITHDREW_CONSENT = "withdrew_consent", _("Withdrew consent")
    ASKED_FOR_ERASURE = "asked_for_erasure", _("Asked for erasure")
    APPROVED_REQUEST = "approved_request", _("Approved a data request")
    ERASED = "erased", _("Erased data")


def actions() -> list[tuple[str, Any]]:
    """The field's choices. As a function, they can grow without a migration."""
    return Action.choices


TARGETS = {
    "apitoken": _("API token"),
    "attempt": _("Attempt"),
    "course": _("Course"),
    "enrolment": _("Enrolment"),
    "exam": _("Exam"),
    "meeting": _("Meeting"),
    "officialphoto": _("Official photo"),
    "platform": _("Platform"),
    "registration": _("Registration"),
    "request": _("Receipt"),
    "user": _("Administrator"),
}
"""What a reader calls a target, by its model's name. For any other, the action and the subject say it all."""


class Entry(models.Model):
    """Names people by reference alone, so that it is pseudonymous once they are erased."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    platform = models.ForeignKey(Platform, models.CASCADE, null=True, related_name="+")
    action = models.CharField(max_length=30, choices=actions)
    actor = models.ForeignKey(Person, models.DO_NOTHING, db_constraint=False, null=True, related_name="+")
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    subject = models.ForeignKey(Person, models.DO_NOTHING, db_constraint=False, null=True, related_name="+")
    target = models.CharField(max_length=100, blank=True)
    target_name = models.CharField(max_length=255, blank=True, help_text="As it was then. Never a person's.")
    detail = models.CharField(max_length=500, blank=True)
    changes = models.JSONField(default=list, help_text="Each has a label, and an old and a new value, in words.")
    translations = models.JSONField(default=dict, help_text="The detail and the changes, by language.")

    def __str__(self) -> str:
        return f"{self.action} {self.target}"

    @property
    def target_in_words(self) -> str:
        kind = TARGETS.get(self.target.partition(" ")[0], "")
        return f"{kind}: {self.target_name}" if kind and self.target_name else str(kind)

    @property
    def in_words(self) -> dict[str, Any]:
        """The detail and the changes, in English if the reader's language was not offered when it was written."""
        language = current_language()
        english = {"detail": self.detail, "changes": self.changes, "language": settings.LANGUAGE_CODE}
        return dict(self.translations.get(language, english))
