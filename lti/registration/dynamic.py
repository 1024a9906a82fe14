"""LTI Dynamic Registration 1.0: read the platform's configuration, post ours, and keep what it answers."""

from typing import Any

import requests
from django.conf import settings
from django.core.exceptions import ValidationError
from django.templatetags.static import static
from django.utils.translation import gettext as _

from lti import outbound
from lti.adapters.standard import StandardAdapter, adapter_of
from lti.addresses import our_url
from lti.claims import PLATFORM, Claims, Refused
from lti.course_link.memberships import SCOPE as MEMBERSHIPS_SCOPE
from lti.models import Registration
from lti.registration.invitations import redeeming
from lti.registration.records import save_registration
from proctoring.web.forms import validate_address

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


def register(secret: str, configuration_url: str, token: str) -> Registration:
    with redeeming(secret) as invitation:
        if not configuration_url:
            raise Refused(_("Do not open this URL yourself. Paste it where your learning platform adds an LTI tool."))
        if not (token.isascii() and token.isprintable()):
            raise Refused(_("The platform's registration token is not valid."))
        offer = _exchange("GET", _address(configuration_url), token)
        registration = Registration(
            product=offer.text(PLATFORM, "product_family_code").lower()[:50],
            issuer=_address(offer.required("issuer", longest=500)),
            auth_url=_address(offer.required("authorization_endpoint", longest=500)),
            token_url=_address(offer.required("token_endpoint", longest=500)),
            key_set_url=_address(offer.required("jwks_uri", longest=500)),
        )
        adapter = adapter_of(registration)
        if not adapter.speaks_for(configuration_url, registration.issuer):
            raise Refused(
                _("The platform claims to be %(issuer)s, but answers at another address.") % vars(registration)
            )

        name, site_url = adapter.site(configuration_url, offer)
        site_url = site_url and _address(site_url)
        endpoint = _address(offer.required("registration_endpoint", longest=500))
        answer = _exchange("POST", endpoint, token, json=_request(adapter, offer))
        registration.client_id = answer.required("client_id")
        deployments = [answer.required(TOOL, "deployment_id")] if answer.text(TOOL, "deployment_id") else []
        # A platform that names no deployment makes them later, and tells us only in its signed launches.
        registration.any_deployment = not deployments
        return save_registration(registration, deployments, name, invitation.platform, site_url)


def _request(adapter: StandardAdapter, offer: Claims) -> dict[str, Any]:
    return {
        "application_type": "web",
        "client_name": "Sameface",
        "logo_uri": settings.SAMEFACE_URL + static("icon.svg"),
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "initiate_login_uri": our_url("lti:login"),
        "redirect_uris": [our_url("lti:launch")],
        "jwks_uri": our_url("lti:keys"),
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": MEMBERSHIPS_SCOPE if MEMBERSHIPS_SCOPE in str(offer.raw.get("scopes_supported")) else "",
        TOOL: adapter.tool_configuration(),
    }


def _address(url: str) -> str:
    try:
        validate_address(url)
    except ValidationError as error:
        raise Refused(f"{url[:200]}: {error.messages[0]}") from error
    return url


def _exchange(method: str, url: str, token: str, **body: Any) -> Claims:
    headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    try:
        with outbound.Session() as session:
            response = session.request(method, url, headers=headers, allow_redirects=False, **body)
    except outbound.NotAllowed as refusal:
        raise Refused(str(refusal)) from refusal
    except requests.RequestException as error:
        text = _("Sameface's server could not reach %(url)s (%(cause)s). Check the firewall and the certificate.")
        raise Refused(text % {"url": url, "cause": type(error).__name__}) from error
    if response.status_code not in {200, 201}:
        raise Refused(_("%(url)s answered with status %(status)s.") % {"url": url, "status": response.status_code})
    try:
        return Claims({**response.json()})
    except (requests.JSONDecodeError, TypeError) as error:
        raise Refused(_("%(url)s did not answer with a JSON object.") % {"url": url}) from error
