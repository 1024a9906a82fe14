"""Files that no row names, as after a crash between saving a file and committing its row."""

from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from proctoring.vault import files
from proctoring.vault.fields import SealedFileField, columns

GRACE = timedelta(days=1)
"""Far longer than any transaction that may yet commit a file's row."""


def sweep_strays() -> int:
    """A file older than the database stays: an empty database beside a full store is a restore that is not done."""
    installed_at = MigrationRecorder.Migration.objects.earliest("applied").applied
    strays, swept = set(files.stored_names()), 0
    for rows, field in columns(SealedFileField):
        strays.difference_update(rows.order_by().values_list(field, flat=True).iterator())
    for name in strays:
        with suppress(FileNotFoundError):
            if installed_at < default_storage.get_modified_time(name) < timezone.now() - GRACE:
                default_storage.delete(name)
                swept += 1
    return swept
