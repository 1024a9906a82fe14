"""What an action changed: a label, and the value before and after."""

from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Choices, Model
from django.forms import BaseForm
from django.utils.functional import Promise
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from proctoring.languages import times


@dataclass(frozen=True)
class Change:
    label: str | Promise
    old: object
    new: object

    def in_words(self) -> dict[str, str]:
        return {"label": str(capfirst(str(self.label))), "old": _in_words(self.old), "new": _in_words(self.new)}


def changes_to(row: Model, **new: object) -> list[Change]:
    """What these values would change in `row`, labelled by the fields' verbose names. Call it before they are set."""
    fields = {field.name: field for field in row._meta.concrete_fields}
    differing = [name for name, value in new.items() if getattr(row, name) != value]
    return [Change(fields[name].verbose_name, getattr(row, name), new[name]) for name in differing]


def changes_in(form: BaseForm, but: str = "") -> list[Change]:
    """What a valid form changes, under its own labels. `but` leaves out a field with a secret or a person's name."""
    changed = [name for name in form.changed_data if name != but]
    return [Change(form[name].label, form[name].initial, form.cleaned_data[name]) for name in changed]


def _in_words(value: object) -> str:
    match value:
        case None | "" | []:
            return _("none")
        case bool():
            return _("on") if value else _("off")
        case Choices():
            return str(value.label)
        case datetime():
            return times.when(value)
        case date():
            return times.day(value)
        case list() | tuple():
            return ", ".join(map(_in_words, value))
        case _:
            return str(value)
