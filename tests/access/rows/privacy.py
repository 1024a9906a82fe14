from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.privacy import erasure
from proctoring.privacy.models import ExpiryWarning, Request
from tests.access.table import (
    ACTING,
    ADMINISTRATOR,
    DECIDE,
    EVERYONE,
    LAUNCHED,
    OTHER_OFFICERS,
    OTHER_PLATFORM_OFFICER,
    PLATFORM_OFFICER,
    Row,
)

THEMSELVES = LAUNCHED - ACTING
SURE = {"understood": "on"}


def held_request(world):
    """Fills every list with something about the world's student."""
    ExpiryWarning.objects.get_or_create(attempt=world.attempt)
    record(world.persons["officer of the platform"], Action.VIEWED_FACE, world.attempt, subject=world.student)
    return [erasure.ask(world.student, Request.Kind.WITHDRAWAL, world.student).pk]


def filled(world):
    held_request(world)
    return []


ROWS = [
    Row("privacy:own", THEMSELVES, filled),
    Row("privacy:agree", THEMSELVES, post={"version": 1}),
    Row("privacy:withdraw", THEMSELVES),
    Row("privacy:withdraw", THEMSELVES, post={}),
    Row("privacy:export", THEMSELVES, post={}),
    Row("privacy:erase", THEMSELVES),
    Row("privacy:receipt", EVERYONE, held_request),
    Row("privacy:deletions", DECIDE | OTHER_OFFICERS, filled),
    Row("privacy:platforms", ADMINISTRATOR),
    Row("privacy:platform", ADMINISTRATOR, lambda world: [world.platform.pk]),
    Row("privacy:platform", ADMINISTRATOR, lambda world: [world.platform.pk], post={"change": "presence-only"} | SURE),
    Row("privacy:requests", ADMINISTRATOR, filled),
    Row("privacy:approve", ADMINISTRATOR, held_request, post={}),
    Row("privacy:person", ADMINISTRATOR, lambda world: [world.student.pk]),
    Row("privacy:person", ADMINISTRATOR, lambda world: [world.student.pk], post=SURE | {"kind": "erasure"}),
    Row("privacy:export-person", ADMINISTRATOR, lambda world: [world.student.pk], post={}),
    Row("audit:platform", PLATFORM_OFFICER | OTHER_PLATFORM_OFFICER, filled),
    Row("audit:everything", ADMINISTRATOR, filled),
]
