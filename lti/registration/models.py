from django.db import models

from proctoring.people.models import Platform


class Invitation(models.Model):
    """A registration URL that has not been used yet."""

    digest = models.CharField(max_length=64, unique=True, help_text="Of the URL's secret, which is not kept.")
    platform = models.ForeignKey(
        Platform, models.CASCADE, null=True, related_name="+", help_text="Set when a known platform registers again."
    )
    expires_at = models.DateTimeField()
    in_use = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"invitation {self.pk}"
