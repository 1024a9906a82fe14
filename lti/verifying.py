"""Whether a token is really a registered platform's, meant for us, and current."""

import logging
from datetime import timedelta
from typing import Any

import jwt
import requests
from django.utils import timezone
from django.utils.translation import gettext as _

from lti import outbound
from lti.claims import Claims, Refused
from lti.models import Registration

log = logging.getLogger(__name__)

CLOCK_LEEWAY_SECONDS = 120
KEY_SET_LIFE = timedelta(hours=1)
"""A key that the platform has withdrawn is believed for this long at most, while the platform answers."""
KEY_SET_RETRY = timedelta(seconds=2)
"""An unknown key id prompts a fetch, but not so often that strangers could aim us at the platform."""


class KeysUnavailable(Refused):
    """Worth trying again, unlike other refusals."""


def unverified(token: str) -> dict[str, Any]:
    try:
        claims: dict[str, Any] = jwt.decode(token, options={"verify_signature": False})
    except (jwt.PyJWTError, UnicodeError) as error:
        raise Refused(_("The message is not a signed token.")) from error
    return claims


def audience_of(claims: dict[str, Any]) -> str:
    """The client id. With several audiences, `azp` must name it."""
    audience = claims.get("aud")
    only = audience[0] if isinstance(audience, list) and len(audience) == 1 else audience
    return Claims({"id": claims.get("azp", only)}).text("id")


def verify(token: str, registration: Registration) -> Claims:
    if audience_of(unverified(token)) != registration.client_id:
        raise Refused(_("The message is meant for another tool."))
    try:
        claims = jwt.decode(
            token,
            _public_key(registration, jwt.get_unverified_header(token).get("kid")),
            ["RS256"],
            audience=registration.client_id,
            issuer=registration.issuer,
            leeway=CLOCK_LEEWAY_SECONDS,
            options={"require": ["exp", "iat"], "verify_sub": False},
        )
    except jwt.ExpiredSignatureError as error:
        raise Refused(_("The message has expired.")) from error
    except jwt.ImmatureSignatureError as error:
        raise Refused(_("The message is dated in the future, so one of the two servers' clocks is wrong.")) from error
    except (jwt.InvalidSignatureError, jwt.InvalidAlgorithmError) as error:
        raise Refused(_("The message's signature is not the platform's.")) from error
    except jwt.PyJWTError as error:
        raise Refused(_("The message is not valid: %(cause)s.") % {"cause": error}) from error
    return Claims(claims)


def fetch_key_set(registration: Registration) -> None:
    """Raises `KeysUnavailable`, and then keeps the keys that it had."""
    registration.key_set_tried_at = timezone.now()
    try:
        with outbound.Session() as session:
            response = session.get(registration.key_set_url)
        response.raise_for_status()
        jwt.PyJWKSet.from_dict(fetched := response.json())
        registration.key_set = fetched
    except (requests.RequestException, jwt.PyJWTError, AttributeError) as error:
        log.warning("The key set of registration %s could not be fetched: %r", registration.pk, error)
        raise KeysUnavailable(_("The platform's public keys could not be fetched.")) from error
    finally:
        registration.save(update_fields=["key_set", "key_set_tried_at"])


def _public_key(registration: Registration, kid: object) -> Any:
    def known() -> dict[str, Any] | None:
        return next((key for key in registration.key_set.get("keys", []) if key.get("kid") == kid), None)

    tried_at = registration.key_set_tried_at
    if tried_at is None or timezone.now() - tried_at > (KEY_SET_LIFE if known() else KEY_SET_RETRY):
        try:
            fetch_key_set(registration)
        except KeysUnavailable:
            if not known():
                raise
    if key := known():
        return jwt.PyJWK(key, "RS256").key
    raise KeysUnavailable(_("The message is signed with a key that the platform does not publish."))
