"""Changing the language or the zone loses nobody their place, and a choice lasts through a way in."""

import re
import time

import pytest
from django.test import Client
from django.urls import reverse

from proctoring.attempts.arrivals import remember_arrival, socket_token
from proctoring.people.models import Person, Role
from proctoring.review.links import make_link
from proctoring.rooms import scans
from proctoring.rooms.models import Meeting
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in

pytestmark = pytest.mark.django_db
GLOBE = 'class="languages"'


def test_nothing_draws_the_page_of_a_mailed_link_again():
    page = Client().get(reverse("student:link")).text
    assert ("zone.js" in page, "data-reload" in page, GLOBE in page) == (True, False, False)


def test_the_answer_to_a_form_offers_no_change_that_would_lose_it():
    client, url = Client(), reverse("administration:login")
    assert (GLOBE in client.get(url).text, GLOBE in client.post(url).text) == (True, False)


def at_a_quiz():
    exam = an_exam()
    attempt = an_attempt(exam, basis=None, started_at=None, ended_at=None)
    client = signed_in(attempt.person, exam.course, Role.STUDENT)
    session = client.session
    remember_arrival(session, attempt, "shell", "login", {"shell_origin": "https://lms.example.org"})
    session.save()
    return attempt, client, socket_token(session, attempt.pk)


def test_somebody_who_is_someone_else_is_told_so_in_the_pages_language_and_under_no_name():
    attempt, client, token = at_a_quiz()
    Person.objects.update(chosen_language="de")
    page = client.post(reverse("student:not-me", args=[attempt.pk]), {"token": token})
    assert (page["Content-Language"], str(attempt.person) in page.text) == ("de", False)


def test_a_quizs_page_can_be_reloaded_after_a_change_of_language():
    attempt, client, token = at_a_quiz()
    form = reverse("student:language", args=[attempt.pk]), {"token": token, "language": "ar"}
    page = client.post(*form, follow=True)
    assert (page.redirect_chain, page["Content-Language"]) == ([(reverse("student:sit", args=[attempt.pk]), 302)], "ar")
    assert GLOBE in Client().post(*form).text


def test_a_check_in_that_is_handed_to_a_new_tab_stays_in_the_students_language_until_they_change_it():
    meeting, tab = a_course().meetings.create(title="Lecture"), Client(headers={"Accept-Language": "en"})
    scans.keep_open(Meeting.objects.all())
    frame = signed_in(a_person(meeting.course, languages=["ar"]), meeting.course, Role.STUDENT)
    tab.get(reverse("student:scan", args=[meeting.pk, scans.code_at(meeting.pk, time.time())]))
    page = tab.post(reverse("student:hand-over"), {"token": frame.get(reverse("student:check-in")).context["token"]})
    assert (page["Content-Language"], page.context["wording"].language) == ("ar", "ar")

    for chosen, read in [("de", "de"), ("", "ar")]:
        assert f'name="language" value="{chosen}"' in page.text
        url, token = re.search(
            '<form id="language".*? action="(.*?)".*? name="token" value="(.*?)"', page.text
        ).groups()
        page = tab.post(url, {"token": token, "language": chosen})
        assert (page.context["wording"].language, Person.objects.get().chosen_language) == (read, chosen)
    assert "person" not in tab.session


@pytest.mark.parametrize(("chosen", "of_lms", "read"), [("ar", ["fr"], "ar"), ("", ["fr"], "fr"), ("", [], "de")])
def test_a_mailed_link_opens_in_the_students_language(chosen, of_lms, read):
    attempt, client = an_attempt(an_exam()), Client(headers={"Accept-Language": "de"})
    Person.objects.update(chosen_language=chosen, languages=of_lms)
    page = client.post(reverse("student:link"), {"code": make_link(attempt)[0].partition("#")[2]}, follow=True)
    assert (page.status_code, page["Content-Language"]) == (200, read)


def test_an_administrators_choice_lasts_through_signing_in():
    client = Client()
    client.post(reverse("language"), {"language": "es"})
    page = client.post(reverse("administration:demo"), follow=True)
    assert (page.context["request"].user.is_staff, page["Content-Language"]) == (True, "es")
