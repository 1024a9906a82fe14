"""The practice LMS's own login: a signed cookie, apart from Sameface's session."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from proctoring.web.pages import with_policy
from sameface.demo.identity import User

COOKIE = "practice_lms"

View = Callable[..., HttpResponse]


@dataclass(frozen=True)
class Visit:
    user: User
    session: str


def log_in(response: HttpResponse, user: User) -> None:
    value = f"{user.subject} {secrets.token_hex(16)}"
    response.set_signed_cookie(COOKIE, value, path="/practice/", httponly=True, samesite="Lax")


def on_loopback(view: View) -> View:
    """Anybody may be anybody here, so nobody else's machine gets in, even through a proxy."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not ip_address(request.META["REMOTE_ADDR"]).is_loopback or "X-Forwarded-For" in request.headers:
            raise Http404
        return view(request, **kwargs)

    return guarded


def logged_in(*roles: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            subject, _, session = (request.get_signed_cookie(COOKIE, "") or "").partition(" ")
            user = User.named(subject)
            if user is None or (roles and user.role not in roles):
                return redirect("practice:welcome")
            return view(request, Visit(user, session), **kwargs)

        return on_loopback(guarded)

    return decorate


def page(request: HttpRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    response = render(request, f"demo/{template}.html", context, status=status)
    ourselves_and_tool = f"'self' {settings.SAMEFACE_URL}"
    with_policy(response, frame_src=ourselves_and_tool, form_action=ourselves_and_tool, frame_ancestors="'self'")
    return response
