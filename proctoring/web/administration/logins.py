"""Signing in takes a password and then a code. Django's session holds no user until both have been given."""

import time
from base64 import b32encode
from ipaddress import ip_address
from textwrap import wrap
from typing import Any

import django_otp
import segno
from django import forms
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from proctoring.audit.changes import Change
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.vault.models import Authenticator
from proctoring.web.pages import message_page, with_policy

SECONDS_FOR_THE_CODE = 600  # long enough to install an authenticator app
DEMO_ACCOUNT = "demo-administrator"


class PasswordForm(AuthenticationForm):
    def confirm_login_allowed(self, user: Any) -> None:
        if not user.is_staff:
            raise self.get_invalid_login_error()


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("Six-digit code"),
        max_length=20,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}),
    )

    def __init__(self, device: Authenticator, data: Any) -> None:
        super().__init__(data)
        self.device = device

    def clean_code(self) -> None:
        code = "".join(self.cleaned_data["code"].split())
        if not self.device.verify_is_allowed()[0]:
            raise forms.ValidationError(_("Each wrong code doubles the wait. Try again in a moment."))
        if not django_otp.verify_token(self.device.user, self.device.persistent_id, code):
            raise forms.ValidationError(_("That code is wrong, or has been used. Wait for the next one and try again."))


def ask_for_password(request: HttpRequest) -> HttpResponse:
    form = PasswordForm(request, request.POST or None)
    if not form.is_valid():
        return _page(request, "login", {"form": form, "demo": settings.SAMEFACE_EMBEDDED})
    user = form.get_user()
    if not Authenticator.objects.devices_for_user(user, confirmed=True).exists():
        # A new key each time, so that somebody who only looked at an earlier one gains nothing.
        Authenticator.objects.devices_for_user(user, confirmed=False).delete()
        Authenticator.objects.create(user=user, name="authenticator", confirmed=False)
    request.session.cycle_key()
    request.session["awaiting_code"] = {
        "device": Authenticator.objects.filter(user=user).order_by("-confirmed").values_list("pk", flat=True)[0],
        "password": user.get_session_auth_hash(),
        "until": time.time() + SECONDS_FOR_THE_CODE,
        "next": request.GET.get("next", ""),
    }
    return redirect("administration:code")


def ask_for_code(request: HttpRequest) -> HttpResponse:
    awaited = request.session.get("awaiting_code", {})
    device = Authenticator.objects.filter(pk=awaited.get("device")).first()
    if not device or awaited["until"] < time.time() or awaited["password"] != device.user.get_session_auth_hash():
        return redirect("administration:login")
    form = CodeForm(device, request.POST or None)
    if form.is_valid():
        if Authenticator.objects.filter(pk=device.pk, confirmed=False).update(confirmed=True):
            change = Change(gettext_lazy("Second factor"), False, True)
            record(device.user, Action.CHANGED_SETTINGS, device.user, changes=[change])
        _sign_in(request, device)
        return redirect(awaited["next"] if _is_a_page_of_ours(awaited["next"]) else "home")
    context: dict[str, Any] = {"form": form}
    if not device.confirmed:
        context["qr_code"] = segno.make(device.config_url).svg_data_uri(light="white")
        context["key"] = " ".join(wrap(b32encode(device.bin_key).decode(), 4))
    return _page(request, "code", context)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("administration:login")


@require_POST
def enter_the_demo(request: HttpRequest) -> HttpResponse:
    """Only an embedded site has a URL for this. The account has no password, so it is of no use anywhere else."""
    if not ip_address(request.META["REMOTE_ADDR"]).is_loopback or "X-Forwarded-For" in request.headers:
        raise PermissionDenied(_("The demo's administrator can be used only on the computer that runs it."))
    user = User.objects.filter(username=DEMO_ACCOUNT).first() or User.objects.create_user(DEMO_ACCOUNT, is_staff=True)
    _sign_in(request, Authenticator.objects.get_or_create(user=user, name="demo")[0])
    return redirect("home")


def locked_out(request: HttpRequest, response: HttpResponse | None = None, credentials: Any = None) -> HttpResponse:
    advice = _("There were too many wrong passwords from your address. Try again in %(minutes)d minutes.")
    minutes = settings.AXES_COOLOFF_TIME.total_seconds() / 60
    return message_page(request, _("Signing in is paused"), advice % {"minutes": minutes}, status=429)


def _sign_in(request: HttpRequest, device: Authenticator) -> None:
    reading = {key: request.session.get(key, "") for key in ("language", "zone")}
    request.session.flush()  # of whoever came from an LMS in this browser, too
    request.session.update(reading)
    auth.login(request, device.user, "django.contrib.auth.backends.ModelBackend")
    django_otp.login(request, device)


def _is_a_page_of_ours(url: str) -> bool:
    return url.startswith("/") and url_has_allowed_host_and_scheme(url, None)


def _page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    response = render(request, f"administration/{name}.html", context)
    with_policy(response, frame_ancestors="'none'")
    return response
