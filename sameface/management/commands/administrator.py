import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from axes.utils import reset
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from proctoring.audit import log
from proctoring.audit.changes import changes_to
from proctoring.audit.models import Action
from proctoring.vault.models import Authenticator

LOGGED_AS = {"add": Action.GRANTED, "reset": Action.RESET_ACCOUNT, "remove": Action.REVOKED}


class Command(BaseCommand):
    help = "Add, change, remove or list administrators' accounts. A password is asked for, or read from standard input."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="Show each account, whether it has a second factor, and its email address.")
        for action, text in {
            "add": "Make an account. Its second factor is set up when it first signs in.",
            "reset": "Set a new password, clear the second factor, and end the account's sessions and lock-outs.",
            "remove": "Shut an account out. The audit log goes on naming it.",
        }.items():
            actions.add_parser(action, help=text).add_argument("name")
        actions.choices["add"].add_argument("--email", help="Where to mail it about data requests and deletions.")
        addressing = actions.add_parser("email", help='Set the address for that mail, or clear it with "".')
        addressing.add_argument("name")
        addressing.add_argument("email", metavar="address")

    def handle(self, *args: Any, action: str, name: str = "", email: str | None = None, **options: Any) -> None:
        if action == "list":
            for user in User.objects.filter(is_staff=True, is_active=True).order_by("username"):
                ready = Authenticator.objects.devices_for_user(user, confirmed=True).exists()
                factor = "has a second factor" if ready else "has yet to sign in"
                self.stdout.write(f"{user}\t{factor}\t{user.email or 'has no email address'}")
            return
        user = User.objects.filter(username=name).first() or User(username=name, is_active=False)
        if action == "add" and user.is_active:
            raise CommandError(f"{name} exists already. `sameface administrator reset {name}` starts it afresh.")
        if action != "add" and not user.is_active:
            raise CommandError(f"There is no account {name}. `sameface administrator list` shows them.")
        if action == "email":
            _set_address(user, email or "")
            self.stdout.write(_about_mail(user))
            return
        if action == "add":
            user.email = (email or "").strip()
        user.is_active = user.is_staff = action != "remove"
        user.set_unusable_password()
        try:
            if user.is_active:
                user.full_clean()
                validate_password(password := _read_password(), user)
                user.set_password(password)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        user.save()
        Authenticator.objects.filter(user=user).delete()
        reset(username=name)
        log.record(None, LOGGED_AS[action], user)
        sign_in = f"Sign in as {name} at {settings.SAMEFACE_URL}{settings.LOGIN_URL} to set up the second factor."
        self.stdout.write(sign_in if user.is_active else f"{name} can no longer sign in.")
        if action == "add":
            self.stdout.write(_about_mail(user))


def _set_address(user: User, address: str) -> None:
    changes = changes_to(user, email=address.strip())
    user.email = address.strip()
    try:
        user.full_clean(exclude=["password"])
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    if changes:
        user.save(update_fields=["email"])
        log.record(None, Action.CHANGED_SETTINGS, user, changes=changes)


def _about_mail(user: User) -> str:
    if not user.email:
        return f"{user} gets no mail about data requests. `sameface administrator email {user} ADDRESS` changes that."
    once = "" if settings.SAMEFACE_SENDS_EMAIL else ", once SAMEFACE_EMAIL_URL is set"
    return f"Mail about data requests goes to {user.email}{once}."


def _read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("Password: ")
    if password != getpass("Again: "):
        raise CommandError("The two passwords differ.")
    return password
