"""Seals administrators' second-factor keys, and puts each session under the digest of its id."""

import hashlib
import secrets
from typing import Any

from django.db import migrations

from proctoring.vault.sealing import unseal


def seal_keys(apps: Any, schema_editor: Any) -> None:
    for device in apps.get_model("otp_totp", "TOTPDevice").objects.all():
        # Under a mistyped `SAMEFACE_KEYS` this raises, where sealing would lose the key.
        for proof in apps.get_model("vault", "KeyProof").objects.all():
            unseal(bytes(proof.sealed))
        authenticator = apps.get_model("vault", "Authenticator")
        authenticator(totpdevice_ptr_id=device.pk, secret=bytes.fromhex(device.key)).save_base(raw=True)
        device.key = secrets.token_hex(20)
        device.save(update_fields=["key"])


def digest_sessions(apps: Any, schema_editor: Any) -> None:
    sessions = apps.get_model("sessions", "Session").objects
    for key in list(sessions.values_list("pk", flat=True)):
        sessions.filter(pk=key).update(session_key=hashlib.sha256(key.encode()).hexdigest()[:40])


class Migration(migrations.Migration):
    dependencies = [("vault", "0002_authenticators"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(seal_keys), migrations.RunPython(digest_sessions)]
