"""Whose language and zone a page, a prompt or a mail is in."""

from datetime import UTC, datetime

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from proctoring.attempts.arrivals import remember_arrival, socket_token
from proctoring.languages import times
from proctoring.languages.readers import Reader
from proctoring.people.models import Person, Role
from proctoring.review.tasks import send_digests
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in
from tests.proctoring.web.review.office import Office

AFTERNOON = datetime(2027, 1, 4, 14, 45, tzinfo=UTC)


@pytest.mark.parametrize(
    ("wanted", "language", "tag"),
    [
        (["es_mx"], "es", "es-mx"),
        (["es_wp"], "es", "es"),
        (["pt_br"], "pt-br", "pt-br"),
        (["pt-PT"], "pt-br", "pt-br"),
        (["zh_cn"], "zh-hans", "zh-hans"),
        (["zh-Hans-CN"], "zh-hans", "zh-hans"),
        (["nl", "de-AT", "en"], "de", "de-at"),
        (["en"], "en-gb", "en-gb"),
        (["en-US", "es"], "en-gb", "en-us"),
        (["", "*", "../es", "xx"], "en-gb", "en-gb"),
    ],
)
def test_the_first_language_that_there_are_words_for_is_taken(wanted, language, tag):
    assert Reader.of(wanted) == Reader(language, tag)


@given(st.lists(st.text(max_size=12) | st.from_regex(r"(es|en|ar|zh|pt)[-_][\w./]{0,6}", fullmatch=True)), st.text())
def test_whatever_is_asked_for_a_time_can_be_written(wanted, zone):
    with Reader.of(wanted, zone).reading():
        assert "2027" in times.when(AFTERNOON)
    assert translation.get_language() == "en-gb"


@pytest.mark.parametrize(
    ("tag", "zone", "written"),
    [
        ("en", "", "4 Jan 2027, 14:45 UTC"),
        ("en-US", "America/New_York", "Jan 4, 2027, 9:45\u202fAM EST"),
        ("es", "America/Bogota", "4 ene 2027, 9:45 UTC−5"),
        ("de", "Asia/Kathmandu", "4. Jan. 2027, 20:30 UTC+5:45"),
        ("zh-CN", "Pacific/Auckland", "2027年1月5日 03:45 NZDT"),
    ],
)
def test_a_time_is_in_the_readers_zone_and_format_and_names_the_zone(tag, zone, written):
    with Reader.of([tag], zone).reading():
        assert times.when(AFTERNOON) == written


def language_of(client, route="student:practise", *args, **options):
    return client.get(reverse(route, args=args), **options)["Content-Language"]


def test_a_choice_outranks_the_lms_until_it_is_taken_back(db):
    course = a_course()
    client = signed_in(a_person(course, languages=["fr"]), course, Role.STUDENT)
    assert language_of(client, headers={"Accept-Language": "de"}) == "fr"
    answer = client.post(reverse("language"), {"language": "ar", "next": "/your-data/?a=1"})
    assert (answer["Location"], language_of(client)) == ("/your-data/?a=1", "ar")
    assert '<html lang="ar" dir="rtl">' in client.get(reverse("student:data")).text
    assert client.post(reverse("language"), {"language": "", "next": "//elsewhere.example"})["Location"] == "/"
    assert language_of(client) == "fr"
    assert client.post(reverse("language"), {"language": "xx"}).status_code == 400


def test_somebody_logged_in_as_a_student_changes_nothing_of_theirs(db):
    course = a_course()
    student = a_person(course, languages=["fr"])
    client = signed_in(student, course, Role.STUDENT, acting=True)
    client.post(reverse("language"), {"language": "de"})
    client.post(reverse("zone"), {"zone": "Asia/Jakarta"})
    assert language_of(client) == "de"
    assert Person.objects.get(pk=student.pk).reader() == Reader("fr", "fr")


def test_staff_pages_are_never_half_translated(db):
    office = Office()
    for wanted, staffs in [(["fr", "es"], "es"), (["ar"], "en-gb")]:
        Person.objects.filter(pk=office.officer.person.pk).update(languages=wanted)
        assert language_of(office.officer, "review:queue") == staffs
        assert language_of(office.officer, "student:data") == wanted[0]


def test_the_browsers_zone_serves_until_the_lms_names_one(db):
    office = Office()
    Person.objects.update(browser_zone="")
    assert office.officer.post(reverse("zone"), {"zone": "../etc/passwd"}).status_code == 400
    office.officer.post(reverse("zone"), {"zone": "Asia/Jakarta"})
    assert " WIB" in office.officer.get(reverse("review:queue")).text
    Person.objects.update(lms_zone="Asia/Tokyo")
    page = office.officer.get(reverse("review:queue")).text
    assert (" JST" in page, "zone.js" in page) == (True, False)


def test_a_frame_with_no_cookie_changes_its_language_by_token_and_is_given_no_session(db):
    exam = an_exam()
    attempt = an_attempt(exam, basis=None, started_at=None, ended_at=None)
    session = signed_in(attempt.person, exam.course, Role.STUDENT).session
    remember_arrival(session, attempt, "shell", "login", {"shell_origin": "https://lms.example.org"})
    session.save()
    frame, fields = Client(enforce_csrf_checks=True), {"token": socket_token(session, attempt.pk)}
    page = frame.post(reverse("student:language", args=[attempt.pk]), fields | {"language": "es"})
    assert (page.context["wording"].language, page.context["person"]) == ("es", attempt.person)
    assert "sameface_session" not in page.cookies
    assert "Write" not in frame.post(reverse("student:help", args=[attempt.pk]), fields).json()["said"]


def test_each_mail_is_in_its_readers_language_whoever_caused_it(db, settings, mailoutbox):
    settings.SAMEFACE_SENDS_EMAIL = True
    office = Office(email="ada@example.org", languages=["de"])
    office.another_officer(email="officer@example.org", languages=["es"])
    office.another_officer(email="other@example.org", languages=["fr"])
    an_attempt(office.exam, incidents=[("absent", 10, 70)])
    office.decide("asked")
    send_digests()
    subjects = {mail.to[0].partition("@")[0]: mail.subject for mail in mailoutbox}
    assert "Frage" in subjects["ada"]
    assert "intentos" in subjects["officer"].lower()
    assert subjects["other"].startswith("New attempts")
