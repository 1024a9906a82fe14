from django.db import models
from django.utils import timezone

from proctoring.attempts.models import Allowance, Exam
from proctoring.people.models import Course, Platform


class WaitingAccommodation(models.Model):
    """For a student whom the LMS has not named yet. Their first launch turns it into an `Accommodation`."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="+")
    student_number = models.CharField(max_length=255, db_index=True, help_text="In lower case.")
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="+")
    exam = models.ForeignKey(Exam, models.CASCADE, null=True, related_name="+")
    allowance = models.CharField(max_length=20, choices=Allowance)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_allowance_display()
