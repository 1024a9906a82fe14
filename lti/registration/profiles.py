"""Where registering one LMS differs from the standard. Its adapter adds a subclass to `PROFILES`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from lti.models import Registration, origin_of
from lti.registration.addresses import our_url


@dataclass(frozen=True)
class Step:
    title: str
    done: bool
    advice: str
    """What to do if it is not done."""


class Profile:
    shares_issuer = False
    """Whether different institutions have one issuer, which then does not identify a platform."""

    def recognises(self, auth_url: str) -> bool:
        """For the manual form, where the platform does not name its product."""
        return False

    def speaks_for(self, configuration_url: str, issuer: str) -> bool:
        """Whether the server at this URL may register this issuer. The standard wants the URL to lie under it."""
        return configuration_url.startswith(issuer.rstrip("/") + "/")

    def tool_configuration(self) -> dict[str, Any]:
        """The LTI part of the registration request: messages, placements, claims and custom parameters."""
        return {
            "domain": urlsplit(settings.SAMEFACE_URL).netloc,
            "target_link_uri": our_url("lti:launch"),
            "description": _("Enrol and practise for quizzes that check your identity."),
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [{"type": "LtiDeepLinkingRequest", "target_link_uri": our_url("lti:launch")}],
        }

    def complete(self, registration: Registration) -> None:
        """Sets the fields that the standard does not carry, before the registration is saved."""

    def origins(self, registration: Registration, configuration_url: str) -> set[str]:
        """The origins that may frame Sameface. The URL is empty on the manual form."""
        return {origin_of(registration.issuer), origin_of(registration.auth_url)}

    def steps(self, registration: Registration) -> Iterator[Step]:
        """The product's own steps of the set-up. The status page stops at the first that is not done."""
        yield from ()


PROFILES: dict[str, Profile] = {}
"""By `product_family_code`, which also selects the entry of `lti.products.PRODUCTS`."""


def profile_of(product: str) -> Profile:
    return PROFILES.get(product) or Profile()
