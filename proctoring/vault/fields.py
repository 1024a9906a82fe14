from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models.signals import post_delete

from proctoring.vault import files
from proctoring.vault.sealing import seal, unseal


class SealedField(models.BinaryField):
    """Bytes in Python, ciphertext in the database."""

    def get_prep_value(self, value: Any) -> Any:
        return None if value is None else seal(bytes(value))

    def from_db_value(self, value: bytes | memoryview | None, expression: Any, connection: Any) -> bytes | None:
        return None if value is None else unseal(bytes(value))


class SealedFileField(models.CharField):
    """The name of a file in `proctoring.vault.files`, or "" for none. The file goes when its row does."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": 100, "blank": True, **kwargs})

    def contribute_to_class(self, cls: type[models.Model], name: str, private_only: bool = False) -> None:
        super().contribute_to_class(cls, name, private_only)
        post_delete.connect(self._delete_file, cls)

    def _delete_file(self, instance: models.Model, **kwargs: Any) -> None:
        files.delete_on_commit([instance.__dict__.get(self.attname, "")])


def columns(kind: type[models.Field]) -> Iterator[tuple[models.QuerySet[Any], str]]:
    """Each model's rows that have a value in a field of this kind, and that field's name."""
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, kind):
                empty = {field.name: "" if kind is SealedFileField else None}
                yield model._base_manager.exclude(**empty).order_by("pk"), field.name
