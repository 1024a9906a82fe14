from collections import Counter
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.translation import gettext_lazy as _
from tqdm import tqdm

from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.vault.keys import sealing_key_id
from proctoring.vault.rotation import Turn, rotate
from proctoring.vault.sealing import WrongKey


class Command(BaseCommand):
    help = "Seal every stored value and file under the first of SAMEFACE_KEYS. If it is interrupted, run it again."

    def handle(self, *args: Any, **options: Any) -> str:
        turns: Counter[Turn] = Counter()
        try:
            for turn, what in tqdm(rotate(), disable=None, leave=False):
                turns[turn] += 1
                if turn in {Turn.MISSING, Turn.UNREADABLE}:
                    self.stderr.write(f"{turn.name.capitalize()}: {what}")
        except WrongKey as error:
            raise CommandError(error) from error
        if turns[Turn.RESEALED]:
            record(None, Action.CHANGED_SETTINGS, detail=_("Stored data was sealed under a new key"))
        done = f"Sealed {turns[Turn.RESEALED]} values and files under the key {sealing_key_id().decode()}."
        if turns[Turn.UNREADABLE]:
            raise CommandError(f"{done} No key opens {turns[Turn.UNREADABLE]} more, so keep the old keys.")
        return f"{done} The other keys may now leave SAMEFACE_KEYS. Keep them for as long as you keep older backups."
