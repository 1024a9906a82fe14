"""Fields and behaviour that several forms share."""

import re
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proctoring.enrolment.tables import MAX_TABLE_BYTES, TABLE_SUFFIXES
from proctoring.review.models import TEXT_LIMIT

LONGEST_ADDRESS = 500
LOOPBACK = {"localhost", "127.0.0.1", "::1"}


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
    value, labels = field.field.prepare_value(field.initial), dict(getattr(field.field, "choices", ()))
    chosen = value if isinstance(value, list) else [value]
    return ", ".join(str(labels.get(each, each) or "") for each in chosen) or _("none")


class Words(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=TEXT_LIMIT, widget=forms.Textarea({"rows": 3}), **options)

    def to_python(self, value: Any) -> str | None:
        """A browser counts a line break as one character, and sends two."""
        return super().to_python(value and value.replace("\r\n", "\n"))


class TableField(forms.FileField):
    """Cleans to bytes: one more than the limit at most, which the reader then refuses by name."""

    widget = forms.FileInput(attrs={"accept": ",".join([*TABLE_SUFFIXES, ".txt"])})

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        upload = super().clean(data, initial)
        return upload.read(MAX_TABLE_BYTES + 1) if upload else None


def validate_address(url: str) -> None:
    URLValidator(["https", "http"], message=_("This is not a full web address, such as https://lms.example.edu."))(url)
    parts = urlsplit(url)
    # The origin goes into a content security policy, where other characters have a meaning.
    if not re.fullmatch(r"[a-zA-Z0-9.:\[\]-]+", parts.netloc) or len(url) > LONGEST_ADDRESS:
        raise ValidationError(_("The address is too long, or has a user name or unusual characters in its host."))
    trying_out = parts.hostname in LOOPBACK and settings.SAMEFACE_URL.startswith("http:")
    if parts.scheme != "https" and not trying_out:
        raise ValidationError(_("The address must start with https://."))


class ConfirmForm(forms.Form):
    understood = forms.BooleanField(label=gettext_lazy("I understand that this cannot be undone"))
