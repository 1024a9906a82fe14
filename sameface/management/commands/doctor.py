from itertools import chain
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from sameface.health.diagnosis import examine_the_outside, examine_the_service


class Command(BaseCommand):
    help = "Try every part of the service and each platform's keys, and say how to mend what fails."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        faults = 0
        for finding in chain(examine_the_service(), examine_the_outside()):
            mark = self.style.ERROR("FAIL") if finding.remedy else self.style.SUCCESS("ok  ")
            self.stdout.write(f"{mark}  {finding.part}: {finding.detail}")
            if finding.remedy:
                faults += 1
                self.stdout.write(f"      → {finding.remedy}")
        if faults:
            raise CommandError(f"{faults} of the trials failed.")
