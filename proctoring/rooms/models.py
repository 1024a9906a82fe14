import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Course, Person, Platform
from proctoring.vault.fields import SealedFileField


class Switches(models.Model):
    """The searches of one face among many that a platform allows. With no row, it allows none."""

    platform = models.OneToOneField(Platform, models.CASCADE, primary_key=True, related_name="search_switches")
    room_photos = models.BooleanField(_("Attendance from photos of the room"), default=False)
    duplicate_search = models.BooleanField(_("Search for one face under several accounts"), default=False)

    def __str__(self) -> str:
        return f"switches of platform {self.pk}"


class CourseLink(models.Model):
    """Where a phone that has scanned a code is sent to log in."""

    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="+")
    url = models.CharField(max_length=1000)

    def __str__(self) -> str:
        return self.url


class Meeting(models.Model):
    """A lecture or an exam in a room."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.CASCADE, related_name="meetings")
    title = models.CharField(_("Title"), max_length=200)
    day = models.DateField(_("Date"), default=timezone.localdate)
    check_in_until = models.DateTimeField(null=True, help_text="Moves on for as long as the room shows the code.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title


class Presence(models.Model):
    """One student's line in a meeting's register."""

    class Way(models.TextChoices):
        PHOTO = "photo", _("Room photo")
        PHONE = "phone", _("Phone check-in")
        HAND = "hand", _("Ticked by staff")

    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="presences")
    person = models.ForeignKey(Person, models.CASCADE, related_name="presences")
    way = models.CharField(max_length=10, choices=Way, blank=True, help_text="Empty if not recorded as present.")
    at = models.DateTimeField(default=timezone.now)
    marked_by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    tries = models.PositiveSmallIntegerField(default=0, help_text="Face checks begun on a phone.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["meeting", "person"], name="one_presence")]

    def __str__(self) -> str:
        return f"presence {self.pk}"


class RoomPhoto(models.Model):
    """A draft. It goes, with its sightings, when it is recorded or discarded, and otherwise within the hour."""

    class State(models.TextChoices):
        WAITING = "waiting"
        LABELLED = "labelled"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="photos")
    uploaded_by = models.ForeignKey(Person, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    image = SealedFileField()
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    fault = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"room photo {self.pk}"


class Sighting(models.Model):
    """Where a face is in a draft photo, and whose it seems to be. No template is kept."""

    photo = models.ForeignKey(RoomPhoto, models.CASCADE, related_name="sightings")
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    box = models.JSONField(help_text="Left, top, width and height, in the photo's pixels.")

    def __str__(self) -> str:
        return f"sighting {self.pk}"


class Search(models.Model):
    """This enrolment has been searched for among the others, and later ones are compared with it."""

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="search")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"search {self.pk}"


class LikelyPair(models.Model):
    """Two accounts whose enrolments seem to show one face. Nothing follows from it until an officer rules."""

    class Ruling(models.TextChoices):
        DIFFERENT = "different", _("Different people")
        SAME_HUMAN = "same_human", _("One student who rightly has two accounts")
        REFERRED = "referred", _("One face under two names: referred for investigation")

    newer = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
    older = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
    score = models.FloatField()
    found_at = models.DateTimeField(default=timezone.now)
    ruling = models.CharField(max_length=20, choices=Ruling, blank=True)
    reason = models.TextField(blank=True)
    ruled_by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    ruled_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["newer", "older"], name="one_likely_pair")]

    def __str__(self) -> str:
        return f"pair {self.pk}"


class EarlierRuling(models.Model):
    """A ruling on a pair that a later one replaced."""

    pair = models.ForeignKey(LikelyPair, models.CASCADE, related_name="earlier_rulings")
    ruling = models.CharField(max_length=20, choices=LikelyPair.Ruling)
    reason = models.TextField()
    ruled_by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    ruled_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"earlier ruling {self.pk}"
