import secrets

from django.db import models
from django_otp.plugins.otp_totp.models import TOTPDevice

from proctoring.vault.fields import SealedField


class KeyProof(models.Model):
    """A key that may have sealed stored data, with a value that only that key opens."""

    key_id = models.CharField(primary_key=True, max_length=16)
    sealed = models.BinaryField()

    def __str__(self) -> str:
        return self.key_id


def new_authenticator_key() -> bytes:
    return secrets.token_bytes(20)


class Authenticator(TOTPDevice):
    """An administrator's second factor. Its key is sealed, and the library's plain `key` is not used."""

    secret = SealedField(default=new_authenticator_key)

    @property
    def bin_key(self) -> bytes:
        return bytes(self.secret)
