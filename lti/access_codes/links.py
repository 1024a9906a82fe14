"""The link in a quiz's instructions. It survives a course copy, which is how a copy is noticed."""

import re
from urllib.parse import parse_qs, urlsplit

from django.utils.html import format_html
from django.utils.translation import gettext as _

from lti.addresses import our_url

PARAMETER = "sameface_quiz"
# An LMS's sanitiser and editor rewrite a link's attributes, so only its address is relied on.
_ANCHOR = rf"<a\s[^<>]*?{PARAMETER}(?:=|%3D)([a-z]+-\d+)[^<>]*>(?:(?!</?a[\s>]).)*</a>"
_LINK = re.compile(rf"<p(?:\s[^<>]*)?>\s*{_ANCHOR}\s*</p>|{_ANCHOR}", re.DOTALL | re.IGNORECASE)


def launch_url_of(key: str) -> str:
    return f"{our_url('lti:launch')}?{PARAMETER}={key}"


def key_in_launch(target_link_uri: str) -> str:
    return parse_qs(urlsplit(target_link_uri).query).get(PARAMETER, [""])[0]


def linked_key(instructions: str) -> str:
    """The quiz that Sameface's link leads to, if there is a link."""
    found = _LINK.search(instructions)
    return found[1] or found[2] if found else ""


def without_link(instructions: str) -> str:
    return _LINK.sub("", instructions)


def with_link(instructions: str, url: str) -> str:
    text = _("This quiz checks your identity. Start it here, through Sameface, which gives you the access code.")
    link = format_html('<p><a href="{}" target="_blank"><strong>{}</strong></a></p>', url, text)
    return f"{link}{without_link(instructions)}"
