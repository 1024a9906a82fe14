from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from lti.adapters.canvas import AUTH_PATH, CODE, HOSTED, KEYS_PATH, TOKEN_PATH
from lti.canvas.models import Site, Token
from lti.models import Registration, origin_of
from lti.registration.records import log_registering, save_registration
from proctoring.audit.changes import Change, changes_in
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Platform
from proctoring.web.forms import validate_address

SELF_HOSTED = "self"


def _key_id(label: Any) -> forms.RegexField:
    errors = {"invalid": _("This is the number in the Details column of Canvas's list of developer keys.")}
    return forms.RegexField(r"^[0-9]{1,30}$", label=label, strip=True, error_messages=errors)


class SiteField(forms.CharField):
    """Takes an address as people copy it: with a path, in capitals, or without its scheme."""

    def clean(self, value: Any) -> str:
        text = super().clean(value).lower()
        address = text if "://" in text else f"https://{text}"
        validate_address(address)
        return origin_of(address)


class LtiKeyForm(forms.Form):
    url = SiteField(label=_("Canvas's address"), help_text=_("As students open it, such as school.instructure.com."))
    hosting = forms.ChoiceField(
        label=_("Hosting"),
        choices=[
            ("production", _("Hosted by Instructure")),
            ("beta", _("Instructure's beta environment")),
            ("test", _("Instructure's test environment")),
            (SELF_HOSTED, _("Self-hosted")),
        ],
    )
    client_id = _key_id(_("Client ID of the LTI key"))
    issuer = forms.CharField(
        label=_("Issuer"),
        required=False,
        max_length=500,
        help_text=_("Only for a self-hosted site that has changed lti_iss in config/security.yml."),
    )

    def clean(self) -> None:
        for hosting in ("beta", "test"):
            at_odds = self.cleaned_data.get("hosting") != hosting
            if at_odds and self.cleaned_data.get("url", "").endswith(f".{hosting}.instructure.com"):
                self.add_error("hosting", _("This address belongs to the %(name)s environment.") % {"name": hosting})

    @transaction.atomic
    def save(self, by: User | None = None) -> Platform:
        given = self.cleaned_data
        issuer, host = HOSTED.get(given["hosting"]) or (given["issuer"] or HOSTED["production"][0], given["url"])
        urls = {"auth_url": host + AUTH_PATH, "key_set_url": host + KEYS_PATH, "token_url": host + TOKEN_PATH}
        registration = Registration(product=CODE, issuer=issuer, client_id=given["client_id"], **urls)
        # A site that makes a new key keeps its enrolments.
        known = Platform.objects.filter(canvas__url=given["url"]).first()
        name = given["url"].partition("://")[2]
        log_registering(by, save_registration(registration, [], name, known, given["url"]), _("By hand"))
        return registration.platform


class ApiKeyForm(forms.Form):
    url = LtiKeyForm.base_fields["url"]
    aliases = forms.CharField(
        label=_("Other addresses"),
        required=False,
        help_text=_("If people also open this Canvas under another name. Separate several with spaces."),
    )
    client_id = _key_id(_("Client ID of the API key"))
    secret = forms.CharField(label=_("Secret of the API key"), max_length=500, widget=forms.PasswordInput)
    has_new_quizzes = forms.BooleanField(label=_("This Canvas has New Quizzes"), required=False)

    def __init__(self, data: Any, platform: Platform) -> None:
        self.platform, self.site = platform, Site.objects.filter(platform=platform).first()
        url = self.site.url if self.site else next(iter(platform.origins), "")
        hosted = platform.registrations.filter(auth_url__in=[host + AUTH_PATH for _, host in HOSTED.values()])
        initial = {
            "url": url,
            "aliases": " ".join(origin for origin in platform.origins if origin != url),
            "client_id": self.site.client_id if self.site else "",
            "has_new_quizzes": self.site.has_new_quizzes if self.site else hosted.exists(),
        }
        super().__init__(data, initial=initial)

    def clean_aliases(self) -> list[str]:
        return [SiteField().clean(alias) for alias in self.cleaned_data["aliases"].replace(",", " ").split()]

    def clean_client_id(self) -> str:
        client_id: str = self.cleaned_data["client_id"]
        if self.platform.registrations.filter(client_id=client_id).exists():
            raise forms.ValidationError(_("This is the LTI key's number. The API key is a second developer key."))
        return client_id

    @transaction.atomic
    def save(self, by: User | None = None) -> None:
        given, changes = dict(self.cleaned_data), changes_in(self, but="secret")
        if not self.site or bytes(self.site.secret) != given["secret"].encode():
            changes.append(Change(self["secret"].label, self.site and _("a secret"), _("a new secret")))
        if changes:
            record(by, Action.CHANGED_SETTINGS, self.platform, platform=self.platform, changes=changes)
        self.platform.origins = sorted({given["url"], *given.pop("aliases")})
        self.platform.save(update_fields=["origins"])
        if self.site and (self.site.url, self.site.client_id) != (given["url"], given["client_id"]):
            # Teachers granted these to one key at one address.
            Token.objects.filter(connection__course__platform=self.platform).delete()
        Site.objects.update_or_create(platform=self.platform, defaults=given | {"secret": given["secret"].encode()})
