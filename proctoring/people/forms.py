"""A form that does not overwrite what somebody else has saved since its page was opened."""

from functools import cached_property
from typing import Any

from django import forms
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _


class VersionedForm(forms.BaseForm):
    """Mix this into a form whose initial values are what is stored. `form.html` sends their version along.

    A stale form comes back as it was typed, with what is stored now. Sending it again then replaces that.
    """

    @cached_property
    def stored_version(self) -> str:
        return salted_hmac("form", repr([field.initial for field in self]), algorithm="sha256").hexdigest()[:16]

    def clean(self) -> dict[str, Any] | None:
        if self.data.get("stored_version", self.stored_version) != self.stored_version:
            advice = _(
                "Nothing was saved, because this was changed after you opened the page. It now reads: %(stored)s. "
                "To replace that with what is below, send the form again."
            )
            stored = "; ".join(f"{field.label}: {_in_words(field)}" for field in self if not field.field.disabled)
            self.add_error(None, advice % {"stored": stored.rstrip(".")})
        return super().clean()


def _in_words(field: forms.BoundField) -> str:
    if isinstance(field.initial, bool):
        return _("on") if field.initial else _("off")
    value = field.field.prepare_value(field.initial)
    return str(dict(getattr(field.field, "choices", ())).get(value, value) or _("none"))
