import re
from typing import Any

from django import forms
from django.conf import settings
from django.forms.models import model_to_dict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from lti.models import Registration
from lti.registration.records import change_registration, save_registration
from proctoring.people.adapters import adapter_named
from proctoring.people.models import Platform
from proctoring.web.forms import VersionedForm, validate_address


def _address(label: Any, **options: Any) -> forms.CharField:
    """Not a `URLField`, which would rewrite an issuer that must match to the letter."""
    return forms.CharField(label=label, validators=[validate_address], widget=forms.URLInput, **options)


class RegistrationForm(forms.Form):
    issuer = _address(_("Issuer"), help_text=_("Also called the platform ID. Copy it exactly."))
    client_id = forms.CharField(label=_("Client ID"), max_length=255)
    deployments = forms.CharField(
        label=_("Deployment IDs"), max_length=10_000, help_text=_("Separate several with commas or spaces.")
    )
    auth_url = _address(_("Authentication request URL"))
    key_set_url = _address(_("Public key set URL"))
    token_url = _address(
        _("Access token URL"), required=False, help_text=_("Optional. Without it, instructors see no class list.")
    )

    def clean_deployments(self) -> list[str]:
        ids = sorted(set(re.findall(r"[^\s,;]+", self.cleaned_data["deployments"])))
        if not ids and self.fields["deployments"].required:
            raise forms.ValidationError(_("Enter at least one deployment ID."))
        if any(len(each) > 255 for each in ids):
            raise forms.ValidationError(_("A deployment ID has at most 255 characters."))
        return ids

    def recognised_product(self) -> str:
        url = self.cleaned_data["auth_url"]
        return next((name for name in settings.SAMEFACE_ADAPTERS if adapter_named(name).recognises(url)), "")


class ManualForm(RegistrationForm):
    name = forms.CharField(
        label=pgettext_lazy("of a platform", "Name"), max_length=200, help_text=_("What Sameface calls this platform.")
    )
    field_order = ["name"]

    def save(self, platform: Platform | None) -> Registration:
        given = dict(self.cleaned_data)
        name, deployments = given.pop("name"), given.pop("deployments")
        registration = Registration(product=self.recognised_product(), **given)
        return save_registration(registration, deployments, name, platform)


class ChangeForm(VersionedForm, RegistrationForm):
    def __init__(self, registration: Registration, data: Any) -> None:
        deployments = ", ".join(sorted(map(str, registration.deployments.all())))
        super().__init__(data, initial=model_to_dict(registration) | {"deployments": deployments})
        self._registration = registration
        if registration.any_deployment:
            self.fields["deployments"].required = False
            self.fields["deployments"].help_text = _("Optional. Sameface accepts any deployment of this platform.")

    def save(self) -> None:
        given = dict(self.cleaned_data)
        deployments, product = given.pop("deployments"), self._registration.product or self.recognised_product()
        change_registration(self._registration, deployments, product=product, **given)
