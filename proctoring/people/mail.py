"""Sends Sameface's email."""

import logging

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.validators import validate_email

log = logging.getLogger(__name__)


def can_mail(address: str) -> bool:
    return bool(settings.SAMEFACE_SENDS_EMAIL) and is_address(address)


def is_address(address: str) -> bool:
    try:
        validate_email(address)
    except ValidationError:
        return False
    return True


def send(address: str, subject: str, body: str) -> bool:
    """Whether the mail server took it."""
    try:
        return bool(send_mail(" ".join(subject.split()), body, None, [address]))
    except (OSError, ValueError) as error:
        # The error's text may quote the address.
        log.error("An email was not sent: %s", type(error).__name__)
        return False
