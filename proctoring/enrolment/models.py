from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.people.models import Person, Platform
from proctoring.vault.fields import SealedField, SealedFileField


class Notice(models.Model):
    """One version of what a platform tells students before they consent. The newest is in force."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="notices")
    version = models.PositiveIntegerField()
    terms = models.JSONField(default=dict, help_text="What it says, in no language. Only a translation is ever added.")
    text = models.TextField(help_text="In English, as it was published.")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "version"], name="one_notice_per_version")]

    def __str__(self) -> str:
        return f"notice {self.version}"


class Wording(models.Model):
    """A notice in one language, exactly as it was shown. A corrected translation is another row."""

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="wordings")
    language = models.CharField(max_length=20)
    text = models.TextField()

    def __str__(self) -> str:
        return f"wording {self.pk}"


class Consent(models.Model):
    """One answer to a notice. Never edited; a person's newest is in force."""

    class Answer(models.TextChoices):
        GIVEN = "given", _("Given")
        DECLINED = "declined", _("Declined")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    person = models.ForeignKey(Person, models.CASCADE, related_name="consents")
    notice = models.ForeignKey(Notice, models.RESTRICT, related_name="+")
    wording = models.ForeignKey(Wording, models.RESTRICT, null=True, related_name="+", help_text="What they had read.")
    answer = models.CharField(max_length=20, choices=Answer)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_answer_display()


class OfficialPhoto(models.Model):
    """Kept by student number, because it may arrive before its student has ever launched. Never edited."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="official_photos")
    student_number = models.CharField(max_length=255, help_text="In lower case.")
    account = models.ForeignKey(
        Person,
        models.CASCADE,
        null=True,
        related_name="profile_photos",
        help_text="For a profile picture, with no number.",
    )
    image = SealedFileField()
    current = models.BooleanField(default=True, help_text="A replaced one stays for the enrolments compared with it.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["platform", "student_number"],
                condition=models.Q(current=True, account=None),
                name="one_current_photo",
            ),
            models.UniqueConstraint(fields=["account"], condition=models.Q(current=True), name="one_profile_photo"),
        ]

    def __str__(self) -> str:
        return f"official photo {self.pk}"


class ProfileLookup(models.Model):
    """What came of asking the LMS for a person's profile picture."""

    class Outcome(models.TextChoices):
        STORED = "stored", _("Used as the official photo")
        NO_PHOTO = "no_photo", _("Missing, or not a photo of a face")
        CHANGEABLE = "changeable", _("Not used, because the student may change it")
        FAILED = "failed", _("Could not be fetched")

    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="profile_lookup")
    url = models.CharField(max_length=2000, blank=True, help_text="From their last launch, if it had one.")
    at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)

    def __str__(self) -> str:
        return f"profile lookup {self.pk}"


class Enrolment(models.Model):
    """A person's gallery. A replaced one stays, as the reference of the attempts that it judged."""

    class Status(models.TextChoices):
        UNCONFIRMED = "unconfirmed", _("Not confirmed")
        CONFIRMED = "confirmed", _("Confirmed")
        REJECTED = "rejected", _("Rejected")

    class Follows(models.TextChoices):
        """Why this is not the person's first enrolment, for staff."""

        RENEWAL = "renewal", _("Staff approved enrolling again")
        REJECTION = "rejection", _("The one before was rejected")
        WITHDRAWAL = "withdrawal", _("Consent was withdrawn, then given again")
        ENGINE = "engine", _("The recognition engine changed")

    person = models.ForeignKey(Person, models.CASCADE, related_name="enrolments")
    engine = models.CharField(max_length=20)
    weights = models.CharField(max_length=16, blank=True, help_text="Their hash. Empty for the engine's first ones.")
    failed_weights = models.CharField(max_length=16, blank=True, help_text="These found no one face in the portrait.")
    lacks_poses = models.BooleanField(default=False, help_text="It was rebuilt, and no check has added to it yet.")
    gallery = SealedField(null=True, help_text="Null once erased.")
    portrait = SealedFileField()
    current = models.BooleanField(default=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.UNCONFIRMED)
    follows = models.CharField(max_length=20, choices=Follows, blank=True)
    ruled_by = models.ForeignKey(
        Person, models.SET_NULL, null=True, related_name="+", help_text="Null if a match confirmed it."
    )
    ruled_at = models.DateTimeField(null=True)
    predecessor = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="successors", help_text="The person's last confirmed one."
    )
    like_predecessor = models.BooleanField(null=True, help_text="Null until they have been compared.")
    inherited = models.BooleanField(default=False, help_text="It is confirmed because its predecessor is.")
    compared_with = models.ForeignKey(
        OfficialPhoto,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The first of its official photos.",
    )
    official_photos = models.ManyToManyField(OfficialPhoto, through="Comparison", related_name="+")
    renewal_asked_at = models.DateTimeField(null=True)
    renewal_declined_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person"], condition=models.Q(current=True), name="one_current_enrolment")
        ]

    def __str__(self) -> str:
        return f"enrolment {self.pk}"

    @property
    def wants_renewal(self) -> bool:
        return self.current and self.renewal_asked_at is not None


class Comparison(models.Model):
    """Sameface or staff have compared an enrolment with an official photo, which is evidence from then on."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="comparisons")
    photo = models.ForeignKey(OfficialPhoto, models.CASCADE, related_name="comparisons")
    matched = models.BooleanField(null=True, help_text="What Sameface found. Null if that is not known.")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["enrolment", "photo"], name="one_comparison_per_photo")]

    def __str__(self) -> str:
        return f"comparison {self.pk}"


class Card(models.Model):
    """A picture of an ID card, for staff to read. It confirms nobody by itself, since anyone can print one."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="cards")
    enrolment = models.ForeignKey(
        Enrolment, models.CASCADE, null=True, related_name="cards", help_text="Null until the student has enrolled."
    )
    picture = SealedFileField()
    portrait_box = models.JSONField(help_text="Where the face is in the picture.")
    outlined = models.BooleanField(help_text="A card's edges were found round the face.")
    names_number = models.BooleanField(null=True, help_text="Whether a code on it holds the student number.")
    score = models.FloatField(null=True, help_text="Against the enrolment. Null until they have been compared.")
    matched = models.BooleanField(null=True)
    refused_at = models.DateTimeField(null=True, help_text="When staff asked for another.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"card {self.pk}"


class CardScan(models.Model):
    """The picture that a student has just offered as their card, until a worker has looked at it."""

    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="+")
    picture = SealedFileField()
    chosen = models.BooleanField(default=False, help_text="By the student, and so taken even if it is poor.")
    answer = models.CharField(max_length=20, blank=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"card scan {self.pk}"


class PhotoImport(models.Model):
    """One archive or folder of official photos. It is finished when it has no batch left."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="photo_imports")
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    advanced_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"photo import {self.pk}"


class PhotoBatch(models.Model):
    """A few of an import's files, sealed, until a worker has looked at them."""

    job = models.ForeignKey(PhotoImport, models.CASCADE, related_name="batches")
    file = SealedFileField()

    class Meta:
        db_table = "enrolment_parcel"

    def __str__(self) -> str:
        return f"batch {self.pk}"


class ImportRow(models.Model):
    """What became of one file, or of one line of the roster."""

    class Outcome(models.TextChoices):
        PENDING = "pending", _("Not yet read")
        REFUSED = "refused", _("Not imported")
        STORED = "stored", _("Stored")
        UNCHANGED = "unchanged", _("Already stored")
        CONFIRMED = "confirmed", _("Stored, and confirms the enrolment")
        FOR_STAFF = "for_staff", _("Stored; staff must compare it with the enrolment")

    job = models.ForeignKey(PhotoImport, models.CASCADE, related_name="rows")
    line = models.PositiveIntegerField(null=True, help_text="In the roster.")
    file_name = models.CharField(max_length=255, blank=True)
    student_number = models.CharField(max_length=255, blank=True, db_index=True, help_text="In lower case.")
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.PENDING)
    remark = models.CharField(max_length=255, blank=True)

    def __str__(self) -> str:
        return f"import row {self.pk}"
