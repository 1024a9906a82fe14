"""Django's database sessions, stored under the digest of the cookie, so that a stolen table signs nobody in."""

from copy import deepcopy
from typing import Any

from django.contrib.sessions.backends import db
from django.db import transaction
from django.utils import timezone

from proctoring.vault.tokens import digest_of


def row_key(session_key: str) -> str:
    """Cut to the length of Django's column."""
    return digest_of(session_key)[:40]


class SessionStore(db.SessionStore):
    """Only the synchronous methods are adapted. Sameface calls no other."""

    _as_read: dict[str, Any] = {}

    def _get_session_from_db(self) -> Any:
        row = self.model.objects.filter(pk=row_key(str(self.session_key)), expire_date__gt=timezone.now()).first()
        if row is None:
            self._session_key = None
        return row

    def load(self) -> dict[str, Any]:
        self._as_read = super().load()
        return deepcopy(self._as_read)

    @transaction.atomic
    def save(self, must_create: bool = False) -> None:
        """Keeps what other requests have stored meanwhile, as when two tabs launch at once."""
        own = self.model.objects.select_for_update().filter(pk=row_key(str(self.session_key)))
        if not must_create and (row := own.first()):
            ours = dict(self.items())
            self._session_cache = _merged(self._as_read, ours, self.decode(row.session_data))
        super().save(must_create)
        self._as_read = deepcopy(self._session_cache)

    def exists(self, session_key: str) -> bool:
        return super().exists(row_key(session_key))

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row = super().create_model_instance(data)
        row.session_key = row_key(row.session_key)
        return row

    def delete(self, session_key: str | None = None) -> None:
        if key := session_key or self.session_key:
            super().delete(row_key(key))


def _merged(read: Any, ours: Any, theirs: Any) -> Any:
    """`theirs`, with the changes that made `ours` out of `read`. Where both changed one thing, ours wins."""
    if ours == read:
        return theirs
    if theirs == read or type(ours) is not type(theirs):
        return ours
    if isinstance(ours, dict):
        read = read or {}
        kept = {key: value for key, value in theirs.items() if key in ours or key not in read}
        changed = (key for key in ours if key not in read or ours[key] != read[key])
        return kept | {key: _merged(read.get(key), ours[key], theirs.get(key)) for key in changed}
    if isinstance(ours, list):
        read = read or []
        kept_items = [item for item in theirs if item in ours or item not in read]
        return kept_items + [item for item in ours if item not in read and item not in theirs]
    return ours
