"""ID cards."""

from proctoring.attempts.arrivals import socket_token
from proctoring.people.models import Platform
from proctoring.vault import files
from proctoring.workflows.rulings import state_of
from tests.proctoring.web.access.rows.core import arrive
from tests.proctoring.web.access.table import ACTING, LAUNCHED, SEE_FACES, STUDENT, Row
from tests.proctoring.web.access.world import JPEG


def card(world):
    facts = {"portrait_box": [], "outlined": True, "names_number": False, "score": 0, "matched": False}
    return world.enrolment.cards.create(person=world.student, picture=files.save(JPEG), **facts).pk


def with_card(*names):
    def args(world):
        Platform.objects.update(asks_for_card=True)
        card(world)
        return [getattr(world, name).pk for name in names]

    return args


def by_header(world, client, url):
    scope = world.attempt.pk if "attempts" in url else None
    return client.get(url, headers={"Sameface-Token": socket_token(arrive(world, client).session, scope)})


ROWS = [
    Row("student:card", LAUNCHED - ACTING, call=by_header),
    Row("student:card", STUDENT, with_card("attempt"), call=by_header),
    Row("student:card", frozenset(), post={}),
    Row("student:enrolment-card", STUDENT, with_card()),
    Row("review:card", SEE_FACES, lambda world: [world.enrolment.pk, card(world)]),
    Row("review:picture", SEE_FACES, lambda world: [world.attempt.pk, f"official-card-{card(world)}"]),
    Row("review:enrolment", SEE_FACES, with_card("enrolment")),
    Row(
        "review:enrolment",
        SEE_FACES,
        with_card("enrolment"),
        post=lambda world: {"action": "another", "state": state_of(world.enrolment)},
    ),
]
