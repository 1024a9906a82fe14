"""Profile pictures from a platform: sent in a report, or fetched later from the address that a launch gave."""

import base64
from contextlib import suppress
from urllib.parse import urlsplit

import requests

from lti import outbound
from lti.claims import Claims, Refused
from proctoring.enrolment import profiles
from proctoring.enrolment.models import ProfileLookup
from proctoring.enrolment.tasks import take_profile_picture
from proctoring.people.models import Person, Platform
from proctoring.vault.sealing import seal

Outcome = ProfileLookup.Outcome


def note_claim(person: Person, claims: Claims) -> None:
    with suppress(Refused, ValueError):
        if person.platform.trusts_profile_pictures:
            profiles.note_address(person, claims.address("picture")[:2000])


def fetch(person_id: int) -> None:
    if (person := profiles.due().filter(pk=person_id, profile_lookup__url__gt="").first()) is None:
        return
    profiles.note_outcome(person, Outcome.FAILED)
    with suppress(requests.RequestException), outbound.Session() as session:
        # Anybody may change their own Gravatar, whatever the LMS allows.
        if _is_gravatar(url := person.profile_lookup.url) or _is_gravatar((response := session.get(url)).url):
            profiles.note_outcome(person, Outcome.CHANGEABLE)
        elif response.ok:
            _pass_on(person, response.content)


def _is_gravatar(url: str) -> bool:
    return f".{urlsplit(url).hostname}".endswith(".gravatar.com")


def wanted_from(platform: Platform) -> list[str]:
    """The subjects whose pictures the platform is to send."""
    return list(profiles.due().filter(platform=platform).values_list("subject", flat=True)[: profiles.AT_A_TIME])


def take_report(platform: Platform, claims: Claims) -> None:
    """A picture that nobody asked for is dropped."""
    if (person := profiles.due().filter(platform=platform, subject=claims.required("sub")).first()) is None:
        return
    picture = b""
    with suppress(ValueError):
        picture = base64.b64decode(claims.text("picture"))
    if claims.text("changeable") == "false":
        _pass_on(person, picture)
    else:
        profiles.note_outcome(person, Outcome.CHANGEABLE)


def _pass_on(person: Person, picture: bytes) -> None:
    """To a worker that has the engine."""
    profiles.note_outcome(person, "" if picture else Outcome.NO_PHOTO)
    if picture:
        take_profile_picture.apply_async((person.pk, seal(picture)), retry=False)
