"""Django's database sessions, stored under the digest of the cookie, so that a stolen table signs nobody in."""

from typing import Any

from django.contrib.sessions.backends import db
from django.utils import timezone

from proctoring.vault.tokens import digest_of


def row_key(session_key: str) -> str:
    """Cut to the length of Django's column."""
    return digest_of(session_key)[:40]


class SessionStore(db.SessionStore):
    """Only the synchronous methods are adapted. Sameface calls no other."""

    def _get_session_from_db(self) -> Any:
        row = self.model.objects.filter(pk=row_key(str(self.session_key)), expire_date__gt=timezone.now()).first()
        if row is None:
            self._session_key = None
        return row

    def exists(self, session_key: str) -> bool:
        return super().exists(row_key(session_key))

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row = super().create_model_instance(data)
        row.session_key = row_key(row.session_key)
        return row

    def delete(self, session_key: str | None = None) -> None:
        if key := session_key or self.session_key:
            super().delete(row_key(key))
