from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Model
from django.utils.functional import Promise

from proctoring.audit.changes import Change
from proctoring.audit.models import Action, Entry
from proctoring.languages.catalogues import STAFF, languages
from proctoring.languages.lazily import NOTHING
from proctoring.languages.readers import Reader
from proctoring.people.models import Person, Platform

NAMED_BY = {
    "attempt": "pk",
    "course": "title",
    "exam": "title",
    "meeting": "title",
    "platform": "name",
    "registration": "client_id",
    "request": "pk",
    "user": "username",
}
"""The attribute that a reader knows a target by. An entry outlives an erasure, so none is a student's name."""


def record(
    actor: Person | User | None,
    action: Action,
    target: Model | None = None,
    *,
    subject: Person | None = None,
    platform: Platform | None = None,
    detail: Promise = NOTHING,
    changes: Iterable[Change] = (),
) -> None:
    """Adds an entry to the audit log. `actor` is None for a command, a periodic job or the LMS.

    `detail` and `changes` are shown as they are: words, with no key, row id, person's name or text about a person.
    They are lazy, because they are kept in each language that staff read, whatever the actor's was.
    """
    person = actor if isinstance(actor, Person) else None
    concerned = subject or person
    kind = target._meta.model_name if target else ""
    changes = list(changes)
    said = {language: _in_words(language, detail, changes) for language in languages(STAFF)}
    english = said[settings.LANGUAGE_CODE]
    Entry.objects.create(
        platform_id=platform.pk if platform else concerned.platform_id if concerned else None,
        action=action,
        actor=person,
        account=actor if isinstance(actor, User) else None,
        subject=subject,
        target=f"{kind} {target.pk}" if target else "",
        target_name=str(getattr(target, NAMED_BY[kind]))[:255] if kind in NAMED_BY else "",
        translations={language: words for language, words in said.items() if words != english},
        **english,
    )


def _in_words(language: str, detail: Promise, changes: Iterable[Change]) -> dict[str, Any]:
    with Reader(language, language).reading():
        return {"detail": str(detail)[:500], "changes": [change.in_words() for change in changes]}
