from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.people.models import Course, Person


class Allowance(models.TextChoices):
    BREAKS = "breaks", _("May leave the desk")
    COMPANY = "company", _("May have a carer or other company")
    COVERED_FACE = "covered_face", _("May cover their face")
    NO_TURNS = "no_turns", _("No head turns")
    NO_FLASH = "no_flash", _("No screen flash")
    ON_CAMPUS = "on_campus", _("Invigilated on campus")
    NO_BIOMETRICS = "no_biometrics", _("No biometrics")


class Exam(models.Model):
    class Removal(models.TextChoices):
        DELETED = "deleted", _("Deleted in the LMS")
        RESET = "reset", _("Ended by a course reset")

    course = models.ForeignKey(Course, models.CASCADE, related_name="exams")
    lms_id = models.CharField(max_length=255)
    title = models.CharField(max_length=255)
    enabled = models.BooleanField(default=True)
    start_only = models.BooleanField(_("identity checked only at the start"), default=False)
    allows_breaks = models.BooleanField(_("students may leave the desk"), default=False)
    allows_company = models.BooleanField(_("other people may be in view"), default=False)
    waits_for_staff = models.BooleanField(_("a student with no check waits for staff"), default=False)
    opens_at = models.DateTimeField(null=True, blank=True, db_index=True, help_text="As the LMS last stated it.")
    closes_at = models.DateTimeField(null=True, blank=True, help_text="As the LMS last stated it.")
    time_limit = models.DurationField(null=True, blank=True, help_text="As the LMS last stated it.")
    open_until = models.DateTimeField(null=True, blank=True, help_text="Until then, the LMS lets everyone in.")
    alerted_at = models.DateTimeField(null=True, blank=True, help_text="When staff were last emailed about it.")
    removal = models.CharField(max_length=10, choices=Removal, blank=True)
    removed_at = models.DateTimeField(null=True, blank=True)

    SETTINGS = ("start_only", "allows_breaks", "allows_company", "waits_for_staff")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "lms_id"], name="one_exam_per_lms_id")]

    def __str__(self) -> str:
        return self.title or self.lms_id

    @property
    def is_open_to_all(self) -> bool:
        return self.enabled and self.open_until is not None and self.open_until > timezone.now()


class Accommodation(models.Model):
    """For one exam, for one course, or with neither for the person's whole platform. It holds no reason."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="accommodations")
    course = models.ForeignKey(Course, models.CASCADE, null=True, blank=True, related_name="accommodations")
    exam = models.ForeignKey(Exam, models.CASCADE, null=True, blank=True, related_name="accommodations")
    allowance = models.CharField(max_length=20, choices=Allowance)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_allowance_display()
