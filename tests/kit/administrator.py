"""An administrator who has passed both factors."""

import secrets
from base64 import b32decode

from django.contrib.auth.models import User
from django.test import Client
from django_otp import DEVICE_ID_SESSION_KEY
from django_otp.oath import totp

from proctoring.vault.models import Authenticator

PASSWORD = "a password for the tests alone"


def administrator_client(**options):
    """A Django test client. `client.account` is its user."""
    client = Client(**options)
    client.account = User.objects.create_user(f"administrator-{secrets.token_hex(4)}", is_staff=True)
    client.force_login(client.account)
    session = client.session
    session[DEVICE_ID_SESSION_KEY] = Authenticator.objects.create(user=client.account).persistent_id
    session.save()
    return client


def code_for(key):
    """What an authenticator app shows, given the key as the page prints it."""
    return f"{totp(b32decode(key.replace(' ', ''))):06}"


def log_in_administrator(page, server):
    """Leaves a Playwright page signed in at `server.url`: by the demo's button if embedded, else by both factors."""
    page.goto(f"{server.url}/manage/login/")
    if "SAMEFACE_DATABASE_URL" not in server.env:
        page.get_by_role("button", name="Be the administrator").click()
    else:
        name = f"administrator-{secrets.token_hex(4)}"
        server.ask(f"User.objects.create_user({name!r}, password={PASSWORD!r}, is_staff=True)")
        give_both_factors(page, name)
    page.wait_for_url(lambda url: "/manage/login/" not in url)


def give_both_factors(page, name):
    """From the sign-in page, for an account that has never signed in."""
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Six-digit code").fill(code_for(page.locator("code").inner_text()))
    page.get_by_role("button", name="Sign in").click()
