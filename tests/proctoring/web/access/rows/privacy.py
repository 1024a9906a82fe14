from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.privacy.models import ExpiryWarning, Request
from proctoring.workflows import erasure
from tests.proctoring.web.access.table import (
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
    Row("student:data", THEMSELVES, filled),
    Row("student:agree", THEMSELVES, post={"wording": 1}),
    Row("student:withdraw", THEMSELVES),
    Row("student:withdraw", THEMSELVES, post={}),
    Row("student:export", THEMSELVES, post={}),
    Row("student:erase", THEMSELVES),
    Row("student:receipt", EVERYONE, held_request),
    Row("review:deletions", DECIDE | OTHER_OFFICERS, filled),
    Row(
        "administration:platform",
        ADMINISTRATOR,
        lambda world: [world.platform.pk],
        post={"change": "presence_only"} | SURE,
    ),
    Row("administration:requests", ADMINISTRATOR, filled),
    Row("administration:approve", ADMINISTRATOR, held_request, post={}),
    Row("administration:person", ADMINISTRATOR, lambda world: [world.student.pk]),
    Row("administration:person", ADMINISTRATOR, lambda world: [world.student.pk], post=SURE | {"kind": "erasure"}),
    Row("administration:export-person", ADMINISTRATOR, lambda world: [world.student.pk], post={}),
    Row("review:audit", PLATFORM_OFFICER | OTHER_PLATFORM_OFFICER, filled),
    Row("review:whole-audit", ADMINISTRATOR, filled),
]
