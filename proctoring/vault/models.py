from django.db import models


class KeyProof(models.Model):
    """A key that may have sealed stored data, with a value that only that key opens."""

    key_id = models.CharField(primary_key=True, max_length=16)
    sealed = models.BinaryField()

    def __str__(self) -> str:
        return self.key_id
