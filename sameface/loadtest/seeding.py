"""Runs inside the throwaway site's settings, to put students straight into the quiz."""

import json
from functools import cache
from pathlib import Path
from typing import Any
from uuid import UUID

from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from lti.models import Registration
from proctoring.attempts.arrivals import arrival_in
from proctoring.attempts.models import Attempt
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Platform
from proctoring.recognition.judging.gallery import Gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import enrol_from_images
from proctoring.recognition.vision.images import read_photo
from proctoring.vault.sessions import SessionStore
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.roster import note_person
from proctoring.workflows.stages import Captured, begin_try, finish_try, locate
from sameface.loadtest.platform import CLIENT_ID, ISSUER

PLAN = Path("plan.json")
"""In the site's folder: the platform's `keys`, and by subject the `students`' `enrolment` and `check` pictures."""


def register(key_set: dict[str, Any]) -> Platform:
    platform = Platform.objects.create(name="Load test", origins=[ISSUER])
    keys = {"key_set": key_set, "key_set_tried_at": timezone.now()}
    Registration.objects.create(
        platform=platform, issuer=ISSUER, client_id=CLIENT_ID, auth_url=ISSUER, any_deployment=True, **keys
    )
    return platform


def enrol_students() -> None:
    call_command("migrate", verbosity=0)
    plan = json.loads(PLAN.read_text())
    platform = register(plan["keys"])
    for subject, pictures in plan["students"].items():
        person, gallery = note_person(platform, subject), _gallery(*pictures["enrolment"])
        answer_notice(person, notice_in_force(platform), given=True)
        Enrolment.objects.create(person=person, engine=gallery.engine, gallery=gallery.to_bytes())


def pass_checks() -> None:
    """For everybody who has launched."""
    students = json.loads(PLAN.read_text())["students"]
    attempts: dict[int, tuple[UUID, str]] = {
        person: (pk, subject) for pk, person, subject in Attempt.objects.values_list("pk", "person", "person__subject")
    }
    for row in Session.objects.all():
        session = SessionStore()
        session.update(row.get_decoded())
        attempt_id, subject = attempts[session["person"]]
        arrival = arrival_in(session, attempt_id)
        assert arrival
        finish_try(arrival, begin_try(locate(arrival)), Captured(_gallery(*students[subject]["check"]), "", None))


@cache
def _gallery(*paths: str) -> Gallery:
    images = [read_photo(Path(path).read_bytes()) for path in paths]
    return enrol_from_images(current_engine(), DEFAULT_POLICY, images)
