import asyncio
from dataclasses import replace

import jwt
import pytest
from django.db import OperationalError

from lti.keys import rotate_signing_key, tool_signer
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.models import Basis, Sitting
from proctoring.live import leases
from proctoring.live.leases import Asking, Leases, leases_for
from proctoring.workflows import lms_events
from proctoring.workflows.sittings import end_sitting, open_sitting
from proctoring.workflows.stages import locate
from tests.kit.rows import a_person, an_exam

LAUNCH = {"client_id": "sameface", "issuer": "https://lms.example.org"}


def seated(exam, gate="shell"):
    person = a_person(exam.course)
    attempt = lms_events.reported_attempt(exam, person, 1, str(person.pk))
    arrival = Arrival(person.pk, "laptop", attempt.pk, gate, f"login-{person.pk}", LAUNCH)
    open_sitting(attempt, arrival, Basis.DECLINED, watched=False)
    place = locate(arrival)
    return Asking(arrival, place, True)


def test_a_batch_takes_two_queries_and_each_lease_is_its_own_students(db, django_assert_num_queries):
    exam = an_exam()
    asking, _ = [seated(exam) for _ in range(6)], tool_signer()
    with django_assert_num_queries(2):
        renewed = leases_for(asking)
    claims = [jwt.decode(lease, options={"verify_signature": False}) for lease in renewed]
    assert [(each["sub"], each["session"]) for each in claims] == [
        (place.person.subject, arrival.lms_session) for arrival, place, _ in asking
    ]


def test_one_students_refusal_touches_no_other(db):
    exam = an_exam()
    closed, moved, signed_in_again, sitting = (seated(exam) for _ in range(4))
    end_sitting(closed.place.attempt, Sitting.Closure.ENDED)
    moved = moved._replace(arrival=replace(moved.arrival, device="phone"))
    signed_in_again = signed_in_again._replace(arrival=replace(signed_in_again.arrival, lms_session="another"))
    *refused, needless, lease = leases_for([closed, moved, signed_in_again, seated(exam, "standard"), sitting])
    assert (refused, needless, bool(lease)) == ([None] * 3, "", True)


def test_a_leaked_key_signs_no_later_batch(db):
    asking = [seated(an_exam())]
    leases_for(asking)
    key = rotate_signing_key(at_once=True)
    assert jwt.get_unverified_header(leases_for(asking)[0])["kid"] == key.kid


@pytest.mark.parametrize("answer", [["gone", "lease"], OperationalError()])
def test_a_socket_that_closes_while_it_waits_harms_no_other(monkeypatch, answer):
    async def database(*_):
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def renew():
        batch = Leases()
        gone, waiting = batch.renew(None), batch.renew(None)
        gone.cancel()
        await batch.tick()
        return waiting.exception() or ["gone", waiting.result()]

    monkeypatch.setattr(leases, "in_thread", database)
    assert asyncio.run(renew()) == answer
