import re
import time

import pytest
from django.contrib.auth.models import User
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from proctoring.review.models import ApiToken, Decision, Reply
from proctoring.rooms.models import Meeting
from proctoring.rooms.scans import open_meetings
from proctoring.workflows.platform_settings import set_switches
from sameface.submissions import middleware
from sameface.submissions.models import Submission
from tests.kit.administrator import PASSWORD, administrator_client
from tests.kit.forms import hidden_fields
from tests.proctoring.web.review.office import Office

pytestmark = pytest.mark.django_db
MEETING = {"title": "Lecture", "day": "2030-03-04"}


@pytest.fixture
def office():
    return Office()


def token_form(client):
    url = reverse("review:tokens")
    return url, hidden_fields(client.get(url), "Make the token") | {"name": "Export", "scope": "read", "days": 7}


def meeting_form(client, course):
    url = reverse("teaching:meetings", args=[course.pk])
    return url, hidden_fields(client.get(url), "Add the meeting") | MEETING


def test_a_reply_sent_twice_is_filed_once(office):
    token = office.student.get(office.url("own-attempt")).context["csrf_token"]
    answers = [office.reply(csrfmiddlewaretoken=str(token)) for _ in range(2)]
    assert [answer.status_code for answer in answers] == [302, 302]
    assert Reply.objects.count() == 1


def test_a_decision_sent_twice_says_only_that_it_was_recorded(office):
    page = office.officer.get(office.url("attempt"))
    kind, label = page.context["actions"][0]
    form = hidden_fields(page, str(label)) | {"kind": kind, "reason": "Seen"}
    office.officer.post(office.url("decide"), form)
    text = office.officer.post(office.url("decide"), form, follow=True).text
    assert (text.count("Recorded:"), "Nothing was recorded" in text, Decision.objects.count()) == (1, False, 1)


def test_a_meeting_is_made_once_from_one_page_and_again_from_a_fresh_one(office):
    form = meeting_form(office.officer, office.course)
    assert office.officer.post(*form).url == office.officer.post(*form).url
    assert Meeting.objects.count() == 1
    office.officer.post(*meeting_form(office.officer, office.course))
    assert Meeting.objects.count() == 2


def test_a_token_is_made_once_and_its_secret_is_shown_to_the_repeat_but_not_stored(office):
    form = token_form(office.officer)
    first, second = (re.search(r'"secret">(.+?)<', office.officer.post(*form).text)[1] for _ in range(2))
    assert (first, ApiToken.objects.count()) == (second, 1)
    assert first.encode() not in bytes(Submission.objects.get().response)
    assert first not in serializers.serialize("json", ApiToken.objects.all()) + str(dict(office.officer.session))


def test_a_form_sent_again_much_later_does_nothing_and_shows_no_secret(office, monkeypatch):
    form = token_form(office.officer)
    office.officer.post(*form)
    later = time.time() + middleware.REPLAY_SECONDS + 2
    monkeypatch.setattr(time, "time", lambda: later)
    page = office.officer.post(*form)
    assert (page.status_code, "sameface_" in page.text, ApiToken.objects.count()) == (409, False, 1)


def test_after_signing_out_a_repeat_gets_no_earlier_response(office):
    form = token_form(office.officer)
    office.officer.post(*form)
    office.officer.post(reverse("sign-out"))
    assert office.officer.post(*form).status_code == 403


def test_a_repeat_whose_first_request_never_finishes_is_told_so_and_does_nothing(office, monkeypatch):
    form = meeting_form(office.officer, office.course)
    office.officer.post(*form)
    Submission.objects.update(response=None)
    monkeypatch.setattr(middleware, "WAIT_SECONDS", 0.2)
    assert "has not finished" in office.officer.post(*form).text
    assert Meeting.objects.count() == 1


def test_the_same_button_works_again_after_another_form_and_a_script_is_always_answered_afresh(office):
    meeting, staff = office.course.meetings.create(title="Lecture"), office.officer
    url, poll = (reverse(f"teaching:{name}", args=[meeting.pk]) for name in ("code", "next-code"))
    form = hidden_fields(staff.get(url), "Open check-in")
    for button, is_open in [({}, True), ({"close": ""}, False)] * 2:
        staff.post(url, form | button)
        assert open_meetings().exists() == is_open
        assert [staff.post(poll, form).json()["open"] for _ in range(2)] == [is_open] * 2


def test_an_upload_is_a_repeat_only_if_its_content_is_the_same(office):
    set_switches(office.course.platform, None, room_photos=True, duplicate_search=False)
    meeting = office.course.meetings.create(title="Lecture")
    form = hidden_fields(office.officer.get(reverse("teaching:register", args=[meeting.pk])), "Find the faces")
    url = reverse("teaching:upload-photo", args=[meeting.pk])
    with pytest.MonkeyPatch.context() as patch:  # the labelling thread cannot see this test's transaction
        patch.setattr("proctoring.rooms.tasks.label_photo.apply_async", lambda *args, **options: None)
        for content in (b"one", b"one", b"two"):
            office.officer.post(url, form | {"photos": SimpleUploadedFile("room.jpg", content)})
    assert meeting.photos.count() == 2


def test_a_repeat_gets_the_first_responses_cookies():
    User.objects.create_user("root", password=PASSWORD, is_staff=True)
    browser, url = Client(), reverse("administration:login")
    form = hidden_fields(browser.get(url), "Continue") | {"username": "root", "password": PASSWORD}
    impatient = Client()
    impatient.cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
    browser.post(url, form)
    assert "Six-digit code" in impatient.post(url, form, follow=True).text


def test_a_repeat_keeps_the_first_responses_content_policy():
    administrator, url = administrator_client(), reverse("registration:invite")
    form = hidden_fields(administrator.get(reverse("registration:platforms")), "Make a registration URL")
    first, second = (administrator.post(url, form) for _ in range(2))
    assert first.text == second.text
    assert "frame-ancestors 'none'" in second["Content-Security-Policy"]
