"""Every page in the access table, as served."""

from django.db import transaction

from tests.proctoring.web.access.table import PLATFORM_OFFICER, STUDENT, Row
from tests.proctoring.web.access.world import World


def pages_of(rows):
    """As the student sees each, and as the one who sees most."""
    world, pages = World(), {}
    for number, row in enumerate(row for row in rows if isinstance(row, Row)):
        for caller in sorted(row.allowed & (STUDENT | PLATFORM_OFFICER)) or sorted(row.allowed)[:1]:
            with transaction.atomic():
                response = world.call(row, caller)
                transaction.set_rollback(True)
            if b"<html" in (html := response.getvalue()) and response["Content-Type"].startswith("text/html"):
                pages.setdefault(html, f"{row.route}-{number}-{caller.split()[0]}".replace(":", "-"))
    return {name: html for html, name in pages.items()}
