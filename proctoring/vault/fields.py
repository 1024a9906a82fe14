from typing import Any

from django.db import models

from proctoring.vault.sealing import seal, unseal


class SealedField(models.BinaryField):
    """Bytes in Python, ciphertext in the database."""

    def get_prep_value(self, value: Any) -> Any:
        return seal(value) if isinstance(value, bytes) else value

    def from_db_value(self, value: bytes | memoryview | None, expression: Any, connection: Any) -> bytes | None:
        return None if value is None else unseal(bytes(value))


class SealedFileField(models.CharField):
    """The name of a file in `proctoring.vault.files`, or "" for none."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": 100, "blank": True, **kwargs})
