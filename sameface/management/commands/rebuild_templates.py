from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from tqdm import tqdm

from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.engine import current_engine, current_weights
from proctoring.enrolment.rebuilding import outdated, rebuild
from proctoring.recognition.vision.weights import WeightsMissing


class Command(BaseCommand):
    help = "After a change of engine or weights, make the templates anew. If it is interrupted, run it again."

    def handle(self, *args: Any, **options: Any) -> str:
        try:
            current_engine()
        except WeightsMissing as error:
            raise CommandError(error) from error
        due = list(outdated().order_by("-last_used_at").values_list("pk", "person__platform__name", "person__name"))
        failed = 0
        for pk, platform, name in tqdm(due, unit=" enrolments", disable=None, leave=False):
            if not rebuild(pk):
                failed += 1
                self.stderr.write(f"Must enrol again: {name!r} of {platform!r}")
        if len(due) > failed:
            detail = format_lazy(_("Templates were rebuilt for the {engine} engine"), engine=settings.SAMEFACE_ENGINE)
            record(None, Action.CHANGED_SETTINGS, detail=detail)
        done = f"Rebuilt {len(due) - failed} enrolments for {settings.SAMEFACE_ENGINE}, weights {current_weights()}."
        if failed:
            raise CommandError(f"{done} For {failed} more, the portrait is missing or shows no one face.")
        return done
