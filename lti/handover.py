"""Carries a verified launch from a frame to a window of its own, which shares no cookie with the frame.

The ticket is the launch's claims, sealed, in a form: never in a URL or the database. A `Login` makes it sign in once.
"""

import json
import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from lti.claims import Claims, Refused
from lti.handshake import LOGIN_LIFE
from lti.models import Login, Registration
from lti.platform_storage import is_from_our_page
from proctoring.vault.tokens import open_token, seal_token
from proctoring.web.pages import with_policy

PURPOSE = "hand-over"


def is_framed(request: HttpRequest) -> bool:
    return request.headers.get("Sec-Fetch-Dest") in {"iframe", "frame"}


def ticket_for(registration: Registration, claims: Claims) -> str:
    state = secrets.token_hex(24)
    Login.objects.create(state=state, nonce=secrets.token_hex(24), registration=registration)
    return seal_token(PURPOSE, json.dumps([state, claims.raw]))


def hand_over(request: HttpRequest, registration: Registration, claims: Claims) -> HttpResponse:
    page = render(request, "lti/handover.html", {"ticket": ticket_for(registration, claims)})
    response: HttpResponse = with_policy(page, frame_ancestors=" ".join(["'self'", *registration.platform.origins]))
    return response


def take_over(request: HttpRequest) -> tuple[Registration, Claims]:
    spent = Refused(_("This link has been used already, or has expired."))
    ticket = open_token(PURPOSE, request.POST.get("ticket", ""))
    if not (ticket and is_from_our_page(request)):
        raise spent
    state, claims = json.loads(ticket)
    rows = Login.objects.filter(state=state, created_at__gte=timezone.now() - LOGIN_LIFE)
    login = rows.select_related("registration__platform").first()
    if login is None or not rows.delete()[0]:
        raise spent
    return login.registration, Claims(claims)
