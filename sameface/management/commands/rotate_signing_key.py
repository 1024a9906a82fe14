from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand
from django.utils.translation import gettext_lazy as _

from lti.keys import OVERLAP, rotate_signing_key
from proctoring.audit.log import record
from proctoring.audit.models import Action


class Command(BaseCommand):
    help = f"Make a new LTI signing key. It signs after {OVERLAP.days} days, and the old one goes as long after that."

    def add_arguments(self, parser: ArgumentParser) -> None:
        leaked = "For a leaked key: drop the old keys now. An LMS refuses Sameface until it fetches the new one."
        parser.add_argument("--at-once", action="store_true", help=leaked)

    def handle(self, *args: Any, at_once: bool, **options: Any) -> str:
        key = rotate_signing_key(at_once)
        detail = _("A new LTI signing key, and the old ones dropped") if at_once else _("A new LTI signing key")
        record(None, Action.CHANGED_SETTINGS, detail=detail)
        return f"The key {key.kid} is published, and signs from {key.used_from:%Y-%m-%d %H:%M %Z}."
