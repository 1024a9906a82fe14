import secrets

from django.db import models
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice

from proctoring.vault.fields import SealedField


class KeyProof(models.Model):
    """A key that may have sealed stored data, with a value that only that key opens."""

    key_id = models.CharField(primary_key=True, max_length=16)
    sealed = models.BinaryField()

    def __str__(self) -> str:
        return self.key_id


class SpooledFile(models.Model):
    """A change that waits for the bucket."""

    name = models.CharField(max_length=100, db_index=True)
    content = models.BinaryField(null=True, help_text="As it is to be stored. None for a deletion.")
    created_at = models.DateTimeField(default=timezone.now)
    failures = models.IntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["failures", "id"], name="spool_in_turn")]

    def __str__(self) -> str:
        return self.name


def new_authenticator_key() -> bytes:
    return secrets.token_bytes(20)


class Authenticator(TOTPDevice):
    """An administrator's second factor. Its key is sealed, and the library's plain `key` is not used."""

    secret = SealedField(default=new_authenticator_key)

    @property
    def bin_key(self) -> bytes:
        return bytes(self.secret)
