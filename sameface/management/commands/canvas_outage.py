from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from lti.canvas.failures import Failure
from lti.canvas.models import Site
from lti.canvas.outage import set_outage_switch

LONGEST_MINUTES = 24 * 60


class Command(BaseCommand):
    help = "Open every proctored Canvas quiz for a time. The jobs worker then puts the access codes back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("minutes", type=int, help="For how long, from now. 0 puts the codes back at once.")
        parser.add_argument("--site", help="Canvas's address, if Sameface serves several.")

    def handle(self, *args: Any, minutes: int, site: str | None, **options: Any) -> str:
        if not 0 <= minutes <= LONGEST_MINUTES:
            raise CommandError(f"Give from 0 to {LONGEST_MINUTES} minutes.")
        sites = Site.objects.filter(url=site.rstrip("/")) if site else Site.objects.all()
        if len(sites) != 1:
            known = ", ".join(Site.objects.values_list("url", flat=True)) or "none"
            raise CommandError(f"Name one Canvas site with --site. Sameface has an API key for: {known}.")
        until, failed = timezone.now() + timedelta(minutes=minutes) if minutes else None, 0
        for quiz, failure in set_outage_switch(sites[0].platform, until):
            why = "It follows a blueprint, so Sameface never edits it." if failure is Failure.BLUEPRINT else None
            said = f"NOT CHANGED. {why or failure.label}" if failure else "open" if until else "needs its code again"
            self.stdout.write(f"{quiz.connection.course}, {quiz.exam}: {said}")
            failed += failure is not None
        if failed:
            raise CommandError(f"Quizzes that were not changed: {failed}. Try again, or change them in Canvas.")
        return f"The codes come back at {until:%Y-%m-%d %H:%M %Z}." if until else "The outage switch is off."
