from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.languages.catalogues import STUDENT
from proctoring.languages.readers import Reader


class Platform(models.Model):
    """One LMS site."""

    name = models.CharField(_("name"), max_length=200)
    origins = models.JSONField(default=list, help_text=_("The origins that may frame Sameface's pages."))
    presence_only = models.BooleanField(_("presence only"), default=False)
    student_number_claim = models.CharField(_("student number claim"), max_length=200, default="lis.person_sourcedid")
    asks_for_card = models.BooleanField(_("ask for an ID card"), default=False)
    trusts_profile_pictures = models.BooleanField(_("use profile pictures as official photos"), default=False)
    open_until = models.DateTimeField(null=True, blank=True, help_text="Until then, the LMS opens every quiz to all.")
    exam_defaults = models.JSONField(default=dict, help_text="The settings that a new exam starts with, by name.")
    locked_settings = models.JSONField(default=list, help_text="The defaults that hold for every exam.")

    def __str__(self) -> str:
        return self.name

    @property
    def is_open_to_all(self) -> bool:
        return self.open_until is not None and self.open_until > timezone.now()


class Branding(models.Model):
    """How the institution appears to its students."""

    platform = models.OneToOneField(Platform, models.CASCADE, primary_key=True, related_name="+")
    institution = models.CharField(_("name of the institution"), max_length=100, blank=True)
    support = models.CharField(_("support contact"), max_length=200, blank=True)
    logo = models.TextField(blank=True, help_text="A small image as a data URL, since a frame may have no session.")

    def __str__(self) -> str:
        return self.institution

    @classmethod
    def of(cls, platform_id: int) -> "Branding":
        return cls.objects.filter(pk=platform_id).first() or cls(platform_id=platform_id)


class Course(models.Model):
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses")
    lms_id = models.CharField(max_length=255)
    title = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "lms_id"], name="one_course_per_lms_id")]

    def __str__(self) -> str:
        return self.title or self.lms_id


class Person(models.Model):
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="persons")
    subject = models.CharField(max_length=255)
    name = models.CharField(max_length=255, blank=True)
    email = models.CharField(max_length=255, blank=True)
    student_number = models.CharField(max_length=255, blank=True, db_index=True)
    languages = models.JSONField(default=list, help_text="The LMS's at the last launch, and then that browser's.")
    chosen_language = models.CharField(max_length=20, blank=True)
    lms_zone = models.CharField(max_length=64, blank=True)
    browser_zone = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(auto_now=True, help_text="When the LMS last named them.")
    same_as = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="other_accounts",
        help_text=_("The same human's main account, whose enrolment this one uses."),
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "subject"], name="one_person_per_subject")]

    def __str__(self) -> str:
        return self.name or self.student_number or self.subject

    def reader(self, audience: str = STUDENT) -> Reader:
        return Reader.of([self.chosen_language, *self.languages], self.lms_zone or self.browser_zone, audience)

    @property
    def main_id(self) -> int:
        """The id of this human's main account, which all their linked accounts share."""
        return self.same_as_id or self.pk


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    ASSISTANT = "assistant", _("Teaching assistant")
    INSTRUCTOR = "instructor", _("Instructor")


class Membership(models.Model):
    """The roster as last heard. Rights come from this session's launches, never from here."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="memberships")
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "person"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.role} in course {self.course_id}"


class GroupName(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="group_names")
    group = models.CharField(max_length=255, help_text="The LMS's id.")
    name = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "group"], name="one_name_for_a_group")]

    def __str__(self) -> str:
        return self.name


class GroupMember(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="group_members")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    group = models.CharField(max_length=255, help_text="The LMS's id.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "group", "person"], name="once_in_a_group")]

    def __str__(self) -> str:
        return f"group {self.group} in course {self.course_id}"


class StaffAccess(models.Model):
    """The LMS's latest word on a member of staff. It narrows what an earlier launch gave a session or a token."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="staff_access")
    person = models.ForeignKey(Person, models.CASCADE, related_name="staff_access")
    role = models.CharField(max_length=20, choices=Role, blank=True, help_text="Empty once they have left.")
    groups = models.JSONField(null=True, help_text="As in `GroupLimit`.")
    exams = models.JSONField(default=dict, help_text="As in `GroupLimit`.")
    launched_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "person"], name="one_staff_access")]

    def __str__(self) -> str:
        return f"access to course {self.course_id}"


class Grant(models.Model):
    class Kind(models.TextChoices):
        OFFICER = "officer", _("Integrity officer")
        INVIGILATOR = "invigilator", _("Invigilator")
        FACES = "faces", _("May see face images")

    person = models.ForeignKey(Person, models.CASCADE, related_name="grants")
    kind = models.CharField(max_length=20, choices=Kind)
    course = models.ForeignKey(
        Course, models.CASCADE, null=True, blank=True, help_text=_("Empty for the person's whole platform.")
    )

    def __str__(self) -> str:
        return self.get_kind_display()
