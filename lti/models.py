from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.people.models import Course, Platform
from proctoring.vault.fields import SealedField


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


class Registration(models.Model):
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="registrations")
    product = models.CharField(max_length=50, blank=True, help_text="Selects one of SAMEFACE_ADAPTERS.")
    issuer = models.CharField(_("issuer"), max_length=500)
    client_id = models.CharField(_("client id"), max_length=255)
    auth_url = models.CharField(_("authorisation URL"), max_length=500)
    gate_auth_url = models.CharField(
        max_length=500, blank=True, help_text="For a message hint that starts `sameface:`."
    )
    token_url = models.CharField(_("access token URL"), max_length=500, blank=True)
    key_set_url = models.CharField(_("key set URL"), max_length=500)
    key_set = models.JSONField(default=dict, help_text="As last fetched.")
    key_set_tried_at = models.DateTimeField(null=True)
    key_set_asked_at = models.DateTimeField(null=True, help_text="While a fetch is under way.")
    any_deployment = models.BooleanField(default=False, help_text="For an LMS that makes one per course.")
    last_launch_at = models.DateTimeField(null=True)
    last_report_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "client_id"], name="one_registration_per_client")]

    def __str__(self) -> str:
        return f"{self.issuer} ({self.client_id})"

    def knows_deployment(self, lms_id: object) -> bool:
        return bool(lms_id) and (self.any_deployment or self.deployments.filter(lms_id=str(lms_id)).exists())


class Deployment(models.Model):
    registration = models.ForeignKey(Registration, models.CASCADE, related_name="deployments")
    lms_id = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["registration", "lms_id"], name="one_deployment_per_id")]

    def __str__(self) -> str:
        return self.lms_id


class CourseServices(models.Model):
    """Where a course's LTI services are, as its latest launch said."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="services")
    registration = models.ForeignKey(Registration, models.CASCADE, related_name="+")
    memberships_url = models.CharField(max_length=1000)
    asked_at = models.DateTimeField(null=True, help_text="When the class list was last asked for.")
    answered = models.BooleanField(default=False, null=True, help_text="Whether it came. None while it is awaited.")

    def __str__(self) -> str:
        return f"services of course {self.course_id}"


class Login(models.Model):
    """An OIDC login that awaits its launch. The launch deletes it, so it serves once."""

    state = models.CharField(primary_key=True, max_length=64)
    nonce = models.CharField(max_length=64)
    registration = models.ForeignKey(Registration, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return "login"


class WaitingReport(models.Model):
    """A verified report that came in a rush, and is acted on after it has been answered."""

    registration = models.ForeignKey(Registration, models.CASCADE, related_name="+")
    claims = SealedField(help_text="In JSON.")
    received_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"report {self.pk}"


class SigningKey(models.Model):
    """All are published. The newest that is in use signs."""

    kid = models.CharField(max_length=32, unique=True)
    private_pem = SealedField()
    used_from = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.kid
