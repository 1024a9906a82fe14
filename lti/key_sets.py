"""Platforms' public keys. A periodic job keeps them fresh, so that a launch with a known key waits for no platform."""

import logging
import time
from datetime import timedelta
from functools import partial
from typing import Any

import jwt
import requests
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from lti import outbound
from lti.claims import Refused
from lti.fetching import fetch_briefly
from lti.models import Registration

log = logging.getLogger(__name__)

LIFE = timedelta(hours=1)
"""A key that the platform has withdrawn is believed for this long at most, while the platform answers."""
RETRY = timedelta(seconds=2)
"""An unknown key id prompts a fetch, but not so often that strangers could aim us at the platform."""
CLAIM = timedelta(minutes=2)
"""Longer than a fetch can take."""
KNOWN_KEY_SECONDS, NEW_KEY_SECONDS, OTHERS_SECONDS = 0.5, 10, 3
"""From the start of a fetch: how long the launch that began it waits, and how long others that lack their key do."""


class KeysUnavailable(Refused):
    """Worth trying again, unlike other refusals."""


def public_key(registration: Registration, kid: object) -> Any:
    def known() -> dict[str, Any] | None:
        return next((key for key in registration.key_set.get("keys", []) if key.get("kid") == kid), None)

    tried_at, age = registration.key_set_tried_at, LIFE if known() else RETRY
    if tried_at is None or timezone.now() - tried_at > age:
        if _claim(registration, age):
            seconds = KNOWN_KEY_SECONDS if known() else NEW_KEY_SECONDS
            fetch_briefly(seconds, partial(_download, registration), partial(_keep, registration))
        elif not known():
            lately = timedelta(seconds=OTHERS_SECONDS)
            while Registration.objects.filter(pk=registration.pk, key_set_asked_at__gt=timezone.now() - lately):
                time.sleep(0.1)
        registration.refresh_from_db(fields=["key_set"])
    if key := known():
        return jwt.PyJWK(key, "RS256").key
    raise KeysUnavailable(
        _("The message is signed with a key that the platform does not publish, or its keys could not be fetched.")
    )


def fetch_key_set(registration: Registration) -> None:
    """Raises `KeysUnavailable`, and then keeps the keys that it had."""
    _keep(registration, fetched := _download(registration))
    if isinstance(fetched, Exception):
        raise KeysUnavailable(_("The platform's public keys could not be fetched.")) from fetched
    registration.key_set = fetched


def refresh_key_sets() -> None:
    for registration in Registration.objects.exclude(key_set_tried_at=None):
        if _claim(registration, LIFE / 2):
            _keep(registration, _download(registration))


def _claim(registration: Registration, age: timedelta) -> bool:
    """One fetch at a time, among all processes."""
    now = timezone.now()
    due = Q(key_set_tried_at=None) | Q(key_set_tried_at__lt=now - age)
    free = Q(key_set_asked_at=None) | Q(key_set_asked_at__lt=now - CLAIM)
    return bool(Registration.objects.filter(due, free, pk=registration.pk).update(key_set_asked_at=now))


def _download(registration: Registration) -> dict[str, Any] | Exception:
    try:
        with outbound.Session() as session:
            response = session.get(registration.key_set_url)
        response.raise_for_status()
        fetched: dict[str, Any] = response.json()
        jwt.PyJWKSet.from_dict(fetched)
    except (requests.RequestException, jwt.PyJWTError, AttributeError) as error:
        log.warning("The key set of registration %s could not be fetched: %r", registration.pk, error)
        return error
    return fetched


def _keep(registration: Registration, fetched: dict[str, Any] | Exception) -> None:
    """Unless an administrator has changed the URL meanwhile."""
    same = Registration.objects.filter(pk=registration.pk, key_set_url=registration.key_set_url)
    keys = {} if isinstance(fetched, Exception) else {"key_set": fetched}
    same.update(key_set_tried_at=timezone.now(), key_set_asked_at=None, **keys)
