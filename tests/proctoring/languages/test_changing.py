"""Changing the language or the zone loses nobody their place, and a choice lasts through a way in."""

import pytest
from django.test import Client
from django.urls import reverse

from proctoring.attempts.arrivals import remember_arrival, socket_token
from proctoring.people.models import Role
from tests.kit.rows import an_attempt, an_exam, signed_in

pytestmark = pytest.mark.django_db
GLOBE = 'class="languages"'


def test_nothing_draws_the_page_of_a_mailed_link_again():
    page = Client().get(reverse("student:link")).text
    assert ("zone.js" in page, "data-reload" in page, GLOBE in page) == (True, False, False)


def test_the_answer_to_a_form_offers_no_change_that_would_lose_it():
    client, url = Client(), reverse("administration:login")
    assert (GLOBE in client.get(url).text, GLOBE in client.post(url).text) == (True, False)


def test_a_quizs_page_can_be_reloaded_after_a_change_of_language():
    exam = an_exam()
    attempt = an_attempt(exam, basis=None, started_at=None, ended_at=None)
    client = signed_in(attempt.person, exam.course, Role.STUDENT)
    session = client.session
    remember_arrival(session, attempt, "shell", "login", {"shell_origin": "https://lms.example.org"})
    session.save()
    form = (
        reverse("student:language", args=[attempt.pk]),
        {"token": socket_token(session, attempt.pk), "language": "ar"},
    )
    page = client.post(*form, follow=True)
    assert (page.redirect_chain, page["Content-Language"]) == ([(reverse("student:sit", args=[attempt.pk]), 302)], "ar")
    assert GLOBE in Client().post(*form).text
