"""All that is kept about one person, as a ZIP of JSON and pictures."""

import base64
import io
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext_lazy

from proctoring.attempts.models import Attempt
from proctoring.attempts.timeline import Mark
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.readers import Reader
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.privacy.declared import rows_about, rules
from proctoring.review.visibility import is_open_to_student
from proctoring.vault import files
from proctoring.vault.fields import SealedField, SealedFileField
from proctoring.vault.rules import Personal


@dataclass(frozen=True)
class Inventory:
    templates: int
    pictures: int
    records: list[tuple[str, int]]


def kept_about(person: Person, own: bool) -> Iterator[tuple[Personal, QuerySet[Any]]]:
    """For their `own` eyes, an attempt that is under way is left out: its outcomes would coach a stand-in."""
    accounts = list(accounts_of(person))
    unended = Attempt.objects.filter(person__in=accounts, ended_at=None)
    under_way = [attempt.pk for attempt in unended if own and not is_open_to_student(attempt)]
    for rule in reversed(rules(Personal)):
        rows = rows_about(rule, accounts).order_by("pk")
        if rule.exported:
            yield rule, rows.exclude(**{f"{rule.attempt}__in": under_way}) if rule.is_part_of_attempt else rows


def inventory(person: Person, own: bool) -> Inventory:
    records, templates, pictures = Counter[str](), 0, 0
    for rule, rows in kept_about(person, own):
        records[str(rule.label)] += rows.count()
        for field in rule.model._meta.concrete_fields:
            if isinstance(field, SealedFileField):
                pictures += rows.exclude(**{field.name: ""}).count()
            elif isinstance(field, SealedField) and rule.templates:
                templates += rows.exclude(**{field.name: None}).count()
    return Inventory(templates, pictures, list((+records).items()))


def export(person: Person, actor: Person | User | None, faces: bool = True) -> bytes:
    """Built in memory, so that no picture touches a disk unsealed."""
    buffer, data = io.BytesIO(), dict[str, list[dict[str, Any]]]()
    with ZipFile(buffer, "w") as archive:
        for rule, rows in kept_about(person, own=isinstance(actor, Person)):
            names = [field.name for field in rule.model._meta.concrete_fields if field.name not in rule.withheld]
            with Reader().reading():  # a key is the same in every language
                key = str(rule.label)
            for row in rows.values(*names, *rule.context):
                data.setdefault(key, []).append(_unpack(rule, row, archive if faces else None))
        text = json.dumps(data, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
        archive.writestr("data.json", text, ZIP_DEFLATED)
        guide = {"made_at": timezone.now(), "marks": Mark.choices, "faces": faces}
        archive.writestr("README.txt", render_to_string("privacy/export.txt", guide))
    detail = gettext_lazy("All data") if faces else gettext_lazy("All data but faces")
    record(actor, Action.EXPORTED, person, subject=person, detail=detail)
    return buffer.getvalue()


def _unpack(rule: Personal, row: dict[str, Any], archive: ZipFile | None) -> dict[str, Any]:
    """With no archive to put faces in, they are left out."""
    for field in rule.model._meta.concrete_fields:
        value = row.get(field.name)
        if value and isinstance(field, SealedField | SealedFileField) and archive is None:
            row[field.name] = "(left out)"
        elif value and isinstance(field, SealedField):
            row[field.name] = base64.b64encode(value).decode()
        elif value and isinstance(field, SealedFileField) and archive:
            row[field.name] = f"pictures/{rule.model._meta.model_name}-{row[rule.model._meta.pk.name]}.jpg"
            try:
                archive.writestr(row[field.name], files.read(value))
            except FileNotFoundError:
                row[field.name] = "(missing from the store)"
    return row
