"""Opens every sealed value and file, as after a restore."""

from collections.abc import Iterator

from proctoring.vault import files
from proctoring.vault.fields import SealedField, SealedFileField, columns
from proctoring.vault.sealing import WrongKey


def open_everything() -> Iterator[str]:
    """Yields "" for each that opens, and what is wrong with each that does not."""
    for rows, field in columns(SealedField):
        for pk in list(rows.values_list("pk", flat=True)):
            try:
                rows.filter(pk=pk).values_list(field).first()
                yield ""
            except WrongKey as error:
                yield f"{rows.model._meta.label}.{field} of row {pk}: {error}"
    for rows, field in columns(SealedFileField):
        for name in list(rows.values_list(field, flat=True)):
            try:
                files.read(name)
                yield ""
            except FileNotFoundError:
                yield f"The file {name} is missing."
            except WrongKey as error:
                yield f"The file {name}: {error}"
