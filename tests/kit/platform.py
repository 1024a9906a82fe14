"""A platform that signs launches and reports, for Django's test client."""

import time
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from django.test import Client
from django.utils import timezone

from lti import claims as names
from lti.models import Registration
from lti.signing import Signer, key_set
from proctoring.people.models import Platform

LEARNER, INSTRUCTOR = f"{names.MEMBERSHIP}#Learner", f"{names.MEMBERSHIP}#Instructor"


@cache
def signer_for(name):
    return Signer.generate()


class SigningPlatform:
    def __init__(self, origin="https://lms.example.org", client_id="tool", **registration):
        self.origin, self.client_id, self.signer = origin, client_id, signer_for(origin)
        self.platform = Platform.objects.create(name=origin, origins=[origin])
        defaults = {"auth_url": f"{origin}/auth", "key_set": key_set([self.signer]), "key_set_tried_at": timezone.now()}
        self.registration = Registration.objects.create(
            platform=self.platform, issuer=origin, client_id=client_id, **defaults | registration
        )
        self.registration.deployments.create(lms_id="1")

    def claims(self, more=()):
        """A value of None removes a claim."""
        claims = {
            "iss": self.origin,
            "aud": self.client_id,
            "sub": "student-1",
            "name": "Student One",
            names.VERSION: "1.3.0",
            names.DEPLOYMENT: "1",
            names.MESSAGE_TYPE: "LtiResourceLinkRequest",
            names.CONTEXT: {"id": "course-1", "title": "Course one"},
            names.RESOURCE_LINK: {"id": "quiz-1", "title": "Quiz one"},
            names.ROLES: [LEARNER],
        }
        return {name: value for name, value in (claims | dict(more)).items() if value is not None}

    def proctoring(self, session="login-1", number=1):
        return {
            names.MESSAGE_TYPE: "LtiStartProctoring",
            names.ATTEMPT_NUMBER: number,
            names.SESSION_DATA: "opaque",
            names.START_URL: f"{self.origin}/start",
            names.SHELL: session and {"origin": self.origin, "session": session},
        }

    def log_in(self, client, **more):
        """What the tool then asks the platform for."""
        response = client.get(
            "/lti/login/", {"iss": self.origin, "client_id": self.client_id, "login_hint": "1", **more}
        )
        return dict(parse_qsl(urlsplit(response["Location"]).query))

    def launch(self, client, more=()):
        asked = self.log_in(client)
        token = self.signer.sign(self.claims({"nonce": asked["nonce"]} | dict(more)))
        return client.post("/lti/launch/", {"id_token": token, "state": asked["state"]})

    def report(self, event, more=(), ahead=0, **fields):
        report = {
            names.MESSAGE_TYPE: "SamefaceReport",
            names.ATTEMPT_NUMBER: 1,
            "attempt_id": "7",
            "at": int(time.time()),
        }
        token = self.signer.sign(self.claims(report | {"event": event} | dict(more) | fields))
        return Client().post("/lti/reports/", {"JWT": token}, **{"asgi.scope": {"requests_ahead": ahead}})
