"""The student's own view, the expiring link, and email."""

import re
import socket
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from lti.models import Registration
from proctoring.attempts.models import Attempt
from proctoring.audit.models import Entry
from proctoring.people.models import Person
from proctoring.review import cases
from proctoring.review.models import Case, Digest, Link, Reply
from proctoring.review.tasks import send_digests
from tests.kit.rows import an_attempt
from tests.proctoring.web.review.office import SWAP


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.SAMEFACE_SENDS_EMAIL = True
    return mailoutbox


def holder_of(text):
    client = Client()
    client.opened = client.post("/my/link/", {"code": re.search(r"http\S+/my/link/#[\w-]+", text)[0]})
    return client


@pytest.mark.parametrize("closed_at", [None, timezone.now()])
def test_a_student_learns_nothing_until_the_attempt_has_ended(office, closed_at):
    Attempt.objects.update(ended_at=None)
    office.attempt.sittings.update(closed_at=closed_at)
    for url in ("/my/attempts/", office.url("own-attempt")):
        assert "Flagged" not in office.student.get(url).text
    for url in (office.url("own-picture", office.frame.pk), office.url("own-case-file")):
        assert office.student.get(url).status_code == 403
    assert office.reply().status_code == 403


def test_a_question_reaches_a_student_whose_lms_never_reported_the_end(office):
    Attempt.objects.update(ended_at=None)
    office.decide("asked", "Who was that?")
    assert office.student.get("/").url == "/my/attempts/"
    assert "Who was that?" in office.student.get(office.url("own-attempt")).text


def test_a_reply_must_fit_the_case_and_a_refused_one_is_not_lost(office):
    foreign = an_attempt(**SWAP).incidents.get()
    assert office.reply("contest").status_code == 409
    assert office.reply(incident=foreign.pk).status_code == 400
    assert office.reply(text="x" * 4001).status_code == 400
    office.decide("cleared")
    assert "My own words" in office.reply(text="My own words").text
    assert not Reply.objects.exists()
    assert office.reply("contest", "x\r\n" * 1999 + "x").status_code == 302


def test_explanations_are_limited_but_a_question_can_always_be_answered(office, monkeypatch):
    monkeypatch.setattr(cases, "MOST_EXPLANATIONS", 1)
    assert [office.reply().status_code for _ in range(2)] == [302, 409]
    office.decide("asked")
    assert office.reply().status_code == 302


def test_a_link_opens_one_attempt_until_it_expires_or_is_replaced(office):
    other = an_attempt(office.exam, person=office.person, **SWAP)
    made = office.officer.post(office.url("new-link"))
    holder = holder_of(made.text)
    assert holder.opened.url == office.url("own-attempt")
    assert holder.get(office.url("own-picture", "reference")).status_code == 200
    assert office.reply(by=holder).status_code == 302
    assert "through a link" in office.officer.get(office.url("attempt")).text
    assert holder.get(office.url("own-attempt", attempt=other)).status_code == 404
    assert holder.get("/my/attempts/").status_code == 403
    secret = made.context["url"].partition("#")[2]
    assert secret not in repr([*Link.objects.values(), *Entry.objects.values(), dict(holder.session)])

    again = office.officer.post(office.url("new-link"))
    assert holder.get(office.url("own-attempt")).status_code == 403
    holder = holder_of(again.text)
    Link.objects.update(expires_at=timezone.now())
    assert holder.get(office.url("own-attempt")).status_code == 403
    assert holder_of(again.text).opened.status_code == 400


def test_opening_a_link_signs_out_whoever_used_the_browser_before(office):
    url = office.officer.post(office.url("new-link")).context["url"]
    office.officer.post("/my/link/", {"code": url})
    assert office.officer.get("/review/").status_code == 403


def test_a_question_is_emailed_once_with_a_link_and_nothing_of_the_case(office, outbox, committed):
    office.exam.title = "Quiz <b>\nBcc: x@example.org"
    office.exam.save()
    with committed():
        office.decide("asked", "Who was that?")
    send_digests()
    [email] = outbox
    assert (email.recipients(), email.attachments) == (["ada@example.org"], [])
    assert email.message()["Bcc"] is None
    assert "Quiz <b>" in email.body
    assert "Who was that?" not in email.body
    assert holder_of(email.body).opened.url == office.url("own-attempt")
    assert "The student was emailed" in office.officer.get(office.url("attempt")).text


def test_a_question_that_the_mail_server_refused_goes_later(office, outbox, committed, settings):
    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, "django.core.mail.backends.smtp.EmailBackend"
    with socket.socket() as not_listening, committed():
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = not_listening.getsockname()
        office.decide("asked")
        send_digests()
        assert "has not gone yet" in office.officer.get(office.url("attempt")).text
        assert not Link.objects.exists()
        settings.EMAIL_BACKEND = working
    assert len(outbox) == 1


def test_the_officer_is_told_when_no_email_can_go(office, outbox, committed):
    Person.objects.update(email="")
    with committed():
        office.decide("asked")
    assert not outbox
    assert "No email was sent" in office.officer.get(office.url("attempt")).text


@pytest.mark.parametrize(
    ("product", "way"), [("moodle", "“My attempts” on the quiz"), ("canvas", "open Sameface from")]
)
def test_a_student_is_told_of_a_way_in_that_their_lms_has(office, outbox, committed, product, way):
    Registration.objects.create(platform=office.course.platform, product=product)
    with committed():
        office.decide("asked")
    assert way in outbox[0].body
    Case.objects.update(mailed_at=None)
    Person.objects.update(email="")
    assert way in office.officer.get(office.url("attempt")).text


def test_a_digest_goes_at_most_daily_and_only_with_new_work(office, outbox, committed):
    office.another_officer(email="officer@example.org")
    an_attempt(**SWAP)
    send_digests()
    assert "To review: 1 new, 1 in all" in outbox[0].body
    assert "Ada" not in outbox[0].body
    with committed():
        later = an_attempt(office.exam, **SWAP)
    send_digests()
    assert len(outbox) == 1

    a_day = timedelta(hours=25)
    Attempt.objects.update(ended_at=timezone.now() - 2 * a_day)
    Case.objects.exclude(attempt=later).update(changed_at=timezone.now() - 2 * a_day)
    Digest.objects.update(sent_at=timezone.now() - a_day)
    send_digests()
    assert "To review: 1 new, 2 in all" in outbox[1].body
    Case.objects.update(changed_at=timezone.now() - 2 * a_day)
    Digest.objects.update(sent_at=timezone.now() - a_day)
    send_digests()
    assert len(outbox) == 2
