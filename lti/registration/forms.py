import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lti.models import Registration
from lti.registration.addresses import validate_address
from lti.registration.profiles import PROFILES
from lti.registration.records import save_registration
from proctoring.people.models import Platform


def _address(label: Any, **options: Any) -> forms.CharField:
    """Not a `URLField`, which would rewrite an issuer that must match to the letter."""
    return forms.CharField(label=label, validators=[validate_address], widget=forms.URLInput, **options)


class ManualForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200, help_text=_("What Sameface calls this platform."))
    issuer = _address(_("Issuer"), help_text=_("Also called the platform ID. Copy it exactly."))
    client_id = forms.CharField(label=_("Client ID"), max_length=255)
    deployments = forms.CharField(
        label=_("Deployment IDs"), max_length=255, help_text=_("Separate several with commas or spaces.")
    )
    auth_url = _address(_("Authentication request URL"))
    key_set_url = _address(_("Public key set URL"))
    token_url = _address(
        _("Access token URL"), required=False, help_text=_("Optional. Without it, instructors see no class list.")
    )

    def save(self, platform: Platform | None) -> Registration:
        given = dict(self.cleaned_data)
        name, deployments = given.pop("name"), re.findall(r"[^\s,;]+", given.pop("deployments"))
        product = next((code for code, profile in PROFILES.items() if profile.recognises(given["auth_url"])), "")
        return save_registration(Registration(product=product, **given), deployments, name, platform)
