from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models.sittings import Sitting
from proctoring.attempts.rules import RULES
from proctoring.attempts.wording import refusal_text
from proctoring.recognition.judging.verdicts import DoubtKind

REASONS = {
    DoubtKind.REPEATING.value: _("The picture seemed to repeat itself."),
    DoubtKind.MOTIONLESS.value: _("The picture had not moved for a long time."),
    DoubtKind.UNCONFIRMED.value: _("The face could be neither confirmed nor refused."),
    DoubtKind.CAMERA_CHANGED.value: _("The browser changed to another camera."),
}


class SecondLook(models.Model):
    """A doubt that watching could not settle, and the short check that was asked for. Times are Unix seconds."""

    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="second_looks", db_index=False)
    doubt = models.CharField(max_length=20, help_text="A `DoubtKind`.")
    since = models.BigIntegerField()
    asked = models.BigIntegerField(null=True, help_text="Null while the hour's second looks are used up.")
    shown = models.BooleanField(default=False, help_text="The request was on a page that was in view.")
    tries = models.PositiveSmallIntegerField(default=0, help_text="Begun, and not lost to a failure of ours.")
    settled = models.BigIntegerField(null=True, help_text="When it was passed or failed.")
    refusal = models.CharField(max_length=40, blank=True, help_text="A `Refusal`, if it was failed.")

    PASSED = models.Q(settled__isnull=False, refusal="")

    class Meta:
        ordering = ["since"]
        constraints = [models.UniqueConstraint(fields=["sitting", "since"], name="one_second_look_per_doubt")]

    def __str__(self) -> str:
        return f"second look {self.pk}"

    @property
    def passed(self) -> bool:
        return self.settled is not None and not self.refusal

    def seconds_left(self, now: int) -> int:
        """To begin it in. A later one could be taken by a student who had only just come back to the desk."""
        if self.asked is None or self.settled is not None or self.tries >= RULES.second_look_tries:
            return 0
        return max(0, self.asked + RULES.second_look_seconds - now)

    @property
    def reason(self) -> str:
        return str(REASONS[self.doubt])

    @property
    def outcome(self) -> str:
        if self.passed:
            return gettext("The second look was passed.")
        if self.refusal:
            unsettled = gettext("A try at the second look settled nothing. The cause, as put to a student: “%s”")
            failed = gettext("The second look was failed. The cause, as put to a student: “%s”")
            return (unsettled if self.settled is None else failed) % refusal_text(self.refusal)
        if self.asked is None:
            return gettext("No second look was asked for, since there had been enough that hour.")
        if self.tries:
            return gettext("A second look was begun, and not finished.")
        if self.shown:
            return gettext("A second look was asked for, and not taken.")
        return gettext("A second look was asked for on a page that the student may not have had in view.")
