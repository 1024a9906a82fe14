"""Our addresses, and which of a platform's we accept."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.urls import reverse
from django.utils.translation import gettext as _

LONGEST = 500
LOOPBACK = {"localhost", "127.0.0.1", "::1"}


def our_url(name: str, *args: object) -> str:
    return settings.SAMEFACE_URL + reverse(name, args=args)


def validate_address(url: str) -> None:
    URLValidator(["https", "http"], message=_("This is not a full web address, such as https://lms.example.edu."))(url)
    parts = urlsplit(url)
    # The origin goes into a content security policy, where other characters have a meaning.
    if not re.fullmatch(r"[a-zA-Z0-9.:\[\]-]+", parts.netloc) or len(url) > LONGEST:
        raise ValidationError(_("The address is too long, or has a user name or unusual characters in its host."))
    trying_out = parts.hostname in LOOPBACK and settings.SAMEFACE_URL.startswith("http:")
    if parts.scheme != "https" and not trying_out:
        raise ValidationError(_("The address must start with https://."))
