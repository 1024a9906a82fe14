from django.db import models
from django.utils import timezone

from proctoring.attempts.models import Exam
from proctoring.vault.fields import SealedField


class CodedQuiz(models.Model):
    """A quiz for which proctoring is on, or once was. Each LMS keeps its own table of them."""

    exam = models.OneToOneField(Exam, models.CASCADE, related_name="%(app_label)s")
    published = models.BooleanField(default=False, help_text="Students are not shown an unpublished quiz.")

    code = SealedField(default=b"", help_text="The access code that Sameface set.")
    earlier_code = SealedField(default=b"", help_text="Restored on switching off.")
    code_in_lms = SealedField(default=b"", help_text="As last read. Students get this one.")
    code_read_at = models.DateTimeField(default=timezone.now)

    on_since = models.DateTimeField(null=True)
    off_since = models.DateTimeField(null=True)
    lifted_from = models.DateTimeField(null=True, help_text="When a code that was then removed was last seen.")
    lifted_until = models.DateTimeField(null=True)
    restore_at = models.DateTimeField(null=True, help_text="The end of the outage switch that last removed the code.")

    due_at = models.DateTimeField(null=True, db_index=True, help_text="Of the next reconciliation, if there is one.")
    reconciled_at = models.DateTimeField(null=True, help_text="The LMS's attempts are known up to this time.")
    strangers = models.PositiveIntegerField(default=0, help_text="Users with an attempt who are not in the class list.")

    class Meta:
        abstract = True

    @property
    def current_code(self) -> str:
        return bytes(self.code_in_lms).decode()

    @property
    def lifted_by_switch(self) -> bool:
        """Whether the outage switch, and not a teacher, made the latest removal of the code."""
        return bool(self.lifted_from and self.restore_at and self.lifted_from <= self.restore_at)

    @property
    def awaits_its_code(self) -> bool:
        return self.lifted_by_switch and self.lifted_until is None and self.exam.enabled

    @classmethod
    def rows(cls, **conditions: object) -> "models.QuerySet[CodedQuiz]":
        """From this LMS's table."""
        return cls._default_manager.filter(**conditions)
