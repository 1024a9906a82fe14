"""Finds a wrong or missing key at start-up, before it can look like missing data."""

from django.core.exceptions import ImproperlyConfigured

from proctoring.vault.fields import SealedField, columns
from proctoring.vault.keys import sealing_key_id
from proctoring.vault.models import KeyProof
from proctoring.vault.sealing import WrongKey, seal, unseal


def verify_keys() -> None:
    """Raises `WrongKey` unless the keys open what is stored. Then notes the sealing key as one that is needed."""
    try:
        key_id = sealing_key_id().decode()
        for sealed in KeyProof.objects.values_list("sealed", flat=True):
            unseal(bytes(sealed))
        # A command may have sealed something under a key that no server has started with.
        for rows, field in columns(SealedField):
            values = rows.values_list(field, flat=True)
            values.first()
            values.last()
    except ImproperlyConfigured as error:
        raise WrongKey(str(error)) from error
    except WrongKey as error:
        raise WrongKey(f"{error} Put that key back. It may go once `sameface rotate_keys` has finished.") from error
    KeyProof.objects.get_or_create(key_id=key_id, defaults={"sealed": seal(b"")})
