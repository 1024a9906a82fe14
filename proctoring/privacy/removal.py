"""Takes rows, parts of rows and whole people away, and counts what went."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.db.models import DO_NOTHING, ManyToOneRel, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

from proctoring.people.models import Person
from proctoring.privacy import receipts
from proctoring.privacy.declared import rows_about, rules
from proctoring.privacy.models import Request
from proctoring.vault import files
from proctoring.vault.fields import SealedField, SealedFileField
from proctoring.vault.rules import Personal

BATCH_ROWS = 500
BULK_PLANS = ("enable_hashjoin", "enable_mergejoin", "jit")
ERASED = "erased:"
"""Begins the subject of an account that is kept empty, because other people's records refer to it."""


def remove(rows: QuerySet[Any], blank: Mapping[str, object] | None = None) -> Counter[str]:
    """Deletes the rows, or with `blank` writes those values. Counts "templates", "pictures" and "records"."""
    rows = rows.exclude(**blank) if blank else rows
    ids, removed = list(rows.order_by().values_list("pk", flat=True)), Counter[str]()
    for first in range(0, len(ids), BATCH_ROWS):
        with transaction.atomic():
            # Chosen again, since a hold may have begun meanwhile.
            still = _look_up(rows.filter(pk__in=ids[first : first + BATCH_ROWS]))
            removed += _remove_batch(rows.model._base_manager.filter(pk__in=still), blank or {})
    return removed


def forget(accounts: Sequence[Person]) -> Counter[str]:
    """Everything about one human that is not pseudonymous. The caller has made sure that nothing is held."""
    removed, last = Counter[str](), rows_to_take_last(accounts, timezone.now())
    for rule in rules(Personal):
        if not rule.pseudonymous and not rule.needed_by and rule.model is not Person:
            removed += remove(rows_about(rule, accounts))
    for rows in last:
        removed += remove(rows)
    own = Person.objects.filter(pk__in=[account.pk for account in accounts])
    own.update(same_as=None)
    for account in accounts:
        if not _is_referred_to(account):
            own.filter(pk=account.pk).delete()
        elif not account.subject.startswith(ERASED):
            empty = {"name": _("Erased person"), "email": "", "student_number": "", "created_at": timezone.now()}
            own.filter(pk=account.pk).update(subject=ERASED + secrets.token_hex(16), **empty)
        removed["records"] += not account.subject.startswith(ERASED)
    return +removed


def rows_to_take_last(accounts: Sequence[Person], made_by: datetime) -> list[QuerySet[Any]]:
    """Their rows with a `needed_by`, chosen while what links them is there. Each is found once nothing needs it."""
    found = []
    for rule in rules(Personal):
        if rule.needed_by:
            ids = list(rows_about(rule, accounts).filter(created_at__lte=made_by).values_list("pk", flat=True))
            found.append(rule.model._base_manager.filter(pk__in=ids, **{rule.needed_by: None}))
    return found


def summary(removed: Mapping[str, int]) -> str:
    kinds = {
        "templates": ngettext_lazy("%d face template", "%d face templates"),
        "pictures": ngettext_lazy("%d picture", "%d pictures"),
        "records": ngettext_lazy("%d record", "%d records"),
    }
    return ", ".join(words % removed.get(kind, 0) for kind, words in kinds.items())


def _look_up(few: QuerySet[Any]) -> list[Any]:
    """Their ids. Left to itself, PostgreSQL would work out every attempt's holds afresh for each batch."""

    def plan(choice: str) -> None:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("".join(f"SET LOCAL {way} TO {choice};" for way in BULK_PLANS))

    plan("off")
    ids = list(few.order_by().values_list("pk", flat=True))
    plan("DEFAULT")
    return ids


def _remove_batch(rows: QuerySet[Any], blank: Mapping[str, object]) -> Counter[str]:
    removed = Counter[str]()
    for field in rows.model._meta.concrete_fields:
        if blank and field.name not in blank:
            continue
        if isinstance(field, SealedFileField):
            names = list(rows.exclude(**{field.name: ""}).values_list(field.name, flat=True))
            removed["pictures"] += len(names)
            files.delete_on_commit(names if blank else [])
        elif isinstance(field, SealedField) and blank:
            removed["templates"] += rows.exclude(**{field.name: None}).count()
    if rows.model is Request:
        receipts.unfile(rows)
    if blank:
        rows.update(**blank)
    else:
        removed["records"] += rows.delete()[0]
    return removed


def _is_referred_to(person: Person) -> bool:
    """As the member of staff who decided a case or confirmed an enrolment, which must go on saying that one did."""
    relations = [field for field in Person._meta.get_fields(include_hidden=True) if isinstance(field, ManyToOneRel)]
    return any(
        relation.field.model._base_manager.filter(**{relation.field.name: person}).exists()
        for relation in relations
        if relation.on_delete is not DO_NOTHING
    )
