"""A fake Canvas that is connected to Django's test client, as an administrator and a teacher would connect it."""

import json
import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import requests
from django.contrib.messages import get_messages
from django.test import Client

from lti.canvas.forms import ApiKeyForm, LtiKeyForm
from lti.canvas.models import Quiz
from lti.canvas.polling import reconcile
from lti.canvas.quiz_apis import scopes_of
from proctoring.people.models import Course, Person
from tests.lti.canvas.fake.lti import launch_fields, login_fields


def storage_of(response):
    """What the platform storage page gives its script."""
    return json.loads(re.search(r'<script id="storage"[^>]*>(.*?)</script>', response.text)[1])


def text_of(response):
    return unescape(response.text)


class School:
    def __init__(self, canvas, platform):
        self.canvas, self.platform = canvas, platform

    @classmethod
    def set_up(cls, canvas):
        canvas.tool = Client().get("/lti/canvas/configuration.json").json()
        lti_key = LtiKeyForm({"url": canvas.url, "hosting": "self", "client_id": canvas.lti_client_id})
        assert lti_key.is_valid()
        platform = lti_key.save()
        key = {"url": canvas.url, "client_id": canvas.api_client_id, "secret": canvas.api_secret}
        api_key = ApiKeyForm(key | {"has_new_quizzes": True}, platform)
        assert api_key.is_valid()
        api_key.save()
        return cls(canvas, platform)

    def begin_launch(self, client, course, user, **options):
        """What the platform is to keep, and the form that Canvas then posts."""
        storage = storage_of(client.post("/lti/login/", login_fields(self.canvas, course, user, **options)))
        return storage["message"], launch_fields(self.canvas, dict(parse_qsl(urlsplit(storage["next"]).query)))

    def launch(self, course, user, client=None, headers=None, **options):
        client = client or Client()
        _, fields = self.begin_launch(client, course, user, **options)
        return client.post("/lti/launch/", fields, follow=True, headers=headers)

    def follow_link(self, quiz, user, **options):
        link = unescape(re.search(r'href="([^"]*retrieve[^"]*)"', quiz.instructions)[1])
        return self.launch(quiz.course, user, url=dict(parse_qsl(urlsplit(link).query))["url"], **options)

    def person(self, user):
        return Person.objects.get(platform=self.platform, subject=user.subject)


class Teacher:
    def __init__(self, school, course=None, kind="Teacher"):
        self.school, self.canvas = school, school.canvas
        self.course = course or self.canvas.add_course()
        self.user = self.canvas.enrol(self.course, kind)
        self.client = school.launch(self.course, self.user).client
        self.url = f"/courses/{Course.objects.get(lms_id=self.course.context_id).pk}/canvas/"

    def page(self):
        return text_of(self.client.get(self.url))

    def authorise(self, consenting=None):
        response, cookies = self.client.post(f"{self.url}authorise/"), {"user": str((consenting or self.user).id)}
        for _ in range(2):
            answer = requests.get(response["Location"], allow_redirects=False)
            if not answer.is_redirect:
                answer = requests.post(response["Location"], cookies=cookies, allow_redirects=False)
            response = self.client.get(answer.headers["Location"])
            if response["Location"] == self.url:
                return self._told(response)
        raise AssertionError("Canvas was asked a third time")

    def authorise_without(self, *scopes):
        self.canvas.allowed_scopes = set(scopes_of(self.school.platform.canvas)) - set(scopes)
        assert self.authorise() == ""

    def switch(self, quiz, to="on"):
        return self._told(self.client.post(f"{self.url}{quiz.kind}/{quiz.id}/", {"to": to}))

    def proctor(self, kind, **fields):
        quiz = self.course.add_quiz(kind, **fields)
        assert self.switch(quiz) == f"{quiz.title} is proctored."
        return quiz

    def _told(self, response):
        assert response.status_code == 302
        said = " ".join(map(str, get_messages(response.wsgi_request)))
        session = self.client.session
        session.pop("_messages", None)
        session.save()
        return said


def row_of(quiz):
    return Quiz.objects.get(exam__course__lms_id=quiz.course.context_id, kind=quiz.kind, canvas_id=quiz.id)


def compared(quiz):
    """Sameface's attempts after one run, by student and number."""
    reconcile(row_of(quiz).pk)
    return list(row_of(quiz).exam.attempts.order_by("person", "number"))
