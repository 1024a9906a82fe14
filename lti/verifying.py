"""Whether a token is really a registered platform's, meant for us, and current."""

from typing import Any

import jwt
from django.utils.translation import gettext as _

from lti.claims import Claims, Refused
from lti.key_sets import public_key
from lti.models import Registration

CLOCK_LEEWAY_SECONDS = 120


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
            public_key(registration, jwt.get_unverified_header(token).get("kid")),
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
