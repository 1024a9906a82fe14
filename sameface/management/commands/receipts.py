import json
from typing import Any

from django.core.management.base import BaseCommand

from proctoring.privacy import receipts
from proctoring.privacy.models import Request


class Command(BaseCommand):
    help = "Print the receipt of every withdrawal and erasure, as JSON for `apply_receipts`."

    def handle(self, *args: Any, **options: Any) -> str:
        return json.dumps([receipts.describe(request) for request in Request.objects.order_by("asked_at")], indent=2)
