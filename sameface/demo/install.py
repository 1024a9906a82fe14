"""Sameface's side of the connection: what an administrator would do for a real LMS."""

from django.db import transaction

from lti.models import Registration
from proctoring.people.models import Course, Grant, Platform
from proctoring.workflows.roster import note_course, note_person
from sameface.demo.identity import CLIENT_ID, COURSE, DEPLOYMENT_ID, User


@transaction.atomic
def register_practice_lms(origin: str) -> Course:
    """Safe to repeat, as when the demo starts on another port."""
    known = Registration.objects.filter(client_id=CLIENT_ID).first()
    platform = known.platform if known else Platform(name="Practice LMS")
    platform.origins = [origin]
    platform.save()
    base = f"{origin}/practice"
    addresses = {"platform": platform, "issuer": base, "auth_url": f"{base}/authorise/", "key_set_url": f"{base}/keys/"}
    registration, _ = Registration.objects.update_or_create(client_id=CLIENT_ID, defaults=addresses)
    registration.deployments.get_or_create(lms_id=DEPLOYMENT_ID)
    officer = User("officer")
    Grant.objects.get_or_create(person=note_person(platform, officer.subject, officer.name), kind=Grant.Kind.OFFICER)
    return note_course(platform, COURSE["id"], COURSE["title"])
