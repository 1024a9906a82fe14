"""Recognises a form that is sent again.

Django masks the CSRF token afresh for each page, so the token tells one copy of a form from the next. That is why no
template needs a field of its own, and why typing the same words into a fresh page is not a repeat.
"""

import base64
import hashlib
import json
from dataclasses import dataclass
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

TOKEN_FIELD = "csrfmiddlewaretoken"


@dataclass(frozen=True)
class Fingerprint:
    digest: str
    browser: str
    cipher: Fernet
    """Its key comes from the request and is never stored, so no copy of the database gives a response away."""


def fingerprint_of(request: HttpRequest) -> Fingerprint | None:
    """None for anything but a form from one of our pages."""
    if request.method != "POST" or TOKEN_FIELD not in request.POST:
        return None
    cookies = [request.COOKIES.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
    files = [(field, [_file_digest(file) for file in uploads]) for field, uploads in request.FILES.lists()]
    sent = [cookies, request.get_full_path(), list(request.POST.lists()), files]
    cipher = Fernet(base64.urlsafe_b64encode(_hmac("key", sent)))
    return Fingerprint(_hmac("digest", sent).hex(), _hmac("browser", cookies).hex(), cipher)


def _hmac(purpose: str, value: object) -> bytes:
    return salted_hmac(f"submission {purpose}", json.dumps(value), algorithm="sha256").digest()


def _file_digest(file: Any) -> str:
    digest = hashlib.sha256(file.name.encode())
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
