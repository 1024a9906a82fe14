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
from django_otp.plugins.otp_totp.models import TOTPDevice

from proctoring.audit import log
from proctoring.audit.models import Action


class Command(BaseCommand):
    help = "Add, reset, remove or list administrators' accounts. A password is asked for, or read from standard input."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="Show each account, and whether it has a second factor.")
        for action, text in {
            "add": "Make an account. Its second factor is set up when it first signs in.",
            "reset": "Set a new password, clear the second factor, and end the account's sessions and lock-outs.",
            "remove": "Shut an account out. The audit log goes on naming it.",
        }.items():
            actions.add_parser(action, help=text).add_argument("name")

    def handle(self, *args: Any, action: str, name: str = "", **options: Any) -> None:
        if action == "list":
            for user in User.objects.filter(is_staff=True, is_active=True).order_by("username"):
                ready = TOTPDevice.objects.devices_for_user(user, confirmed=True).exists()
                self.stdout.write(f"{user}\t{'has a second factor' if ready else 'has yet to sign in'}")
            return
        user = User.objects.filter(username=name).first() or User(username=name, is_active=False)
        if action == "add" and user.is_active:
            raise CommandError(f"{name} exists already. `sameface administrator reset {name}` starts it afresh.")
        if action != "add" and not user.is_active:
            raise CommandError(f"There is no account {name}. `sameface administrator list` shows them.")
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
        TOTPDevice.objects.filter(user=user).delete()
        reset(username=name)
        log.record(None, Action.GRANTED, user, detail=f"administrator {action}")
        sign_in = f"Sign in as {name} at {settings.SAMEFACE_URL}{settings.LOGIN_URL} to set up the second factor."
        self.stdout.write(sign_in if user.is_active else f"{name} can no longer sign in.")


def _read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("Password: ")
    if password != getpass("Again: "):
        raise CommandError("The two passwords differ.")
    return password
