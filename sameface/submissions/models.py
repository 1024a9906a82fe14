from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """The form that a browser sent last. Its primary key decides which of two identical requests runs."""

    digest = models.CharField(primary_key=True, max_length=64)
    browser = models.CharField(max_length=64, db_index=True, help_text="A digest of its cookies.")
    created_at = models.DateTimeField(default=timezone.now)
    response = models.BinaryField(null=True, help_text="Encrypted with a key that only the same request gives.")

    def __str__(self) -> str:
        return "submission"
