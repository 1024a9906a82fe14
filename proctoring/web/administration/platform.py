"""What an administrator may change about a platform once it is registered."""

import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proctoring.audit import log
from proctoring.audit.changes import changes_in
from proctoring.audit.models import Action
from proctoring.people.models import Platform
from proctoring.web.forms import VersionedForm, validate_address
from proctoring.web.pages import account_of, administrator_required


class OriginsField(forms.CharField):
    """Takes addresses as they are copied from a browser, and keeps their origins as a browser writes them."""

    widget = forms.Textarea({"rows": 3, "spellcheck": "false"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return sorted({self._origin(typed) for typed in re.findall(r"[^\s,;]+", super().clean(value))})

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.clean(data) != sorted(initial)

    def _origin(self, typed: str) -> str:
        url = typed.lower() if "://" in typed else f"https://{typed.lower()}"
        try:
            validate_address(url)
        except forms.ValidationError as error:
            raise forms.ValidationError(f"{typed[:100]}: {error.messages[0]}") from error
        parts = urlsplit(url)
        return f"{parts.scheme}://{parts.netloc.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


class PlatformForm(VersionedForm, forms.ModelForm):
    origins = OriginsField(
        label=gettext_lazy("Addresses of the platform"),
        help_text=gettext_lazy("One a line. Only these sites may show Sameface in a frame, or take a student back."),
        max_length=2000,
    )

    class Meta:
        model = Platform
        fields = ["name", "origins"]


@administrator_required
def change_platform(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    name = platform.name
    form = PlatformForm(request.POST or None, instance=platform)
    if not form.is_valid():
        return render(request, "administration/platform.html", {"form": form, "platform": platform, "name": name})
    if changed := form.changed_data:
        platform.save(update_fields=changed)
        log.record(account_of(request), Action.CHANGED_SETTINGS, platform, platform=platform, changes=changes_in(form))
    messages.success(request, _("The platform's settings are saved."))
    return redirect(request.path)
