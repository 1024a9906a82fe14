import time

import jwt
import pytest
from django.test import Client
from django.urls import reverse

from lti import claims as names
from lti.models import WaitingReport
from lti.tasks import act_on_waiting_reports
from proctoring.attempts.arrivals import arrival_in, socket_token
from proctoring.attempts.models import Attempt, Basis, Browser, Cause, Exam, Heard, Result, Sitting
from proctoring.attempts.timeline import moment_of, second_of
from proctoring.workflows.browsers import note_browser
from proctoring.workflows.sittings import open_sitting
from tests.kit.platform import SigningPlatform
from tests.stored_data.lives import days_later

pytestmark = pytest.mark.django_db


@pytest.fixture
def lms():
    return SigningPlatform()


@pytest.fixture
def sitting(lms, client):
    lms.launch(client, lms.proctoring())
    attempt = Attempt.objects.get()
    return open_sitting(attempt, arrival_in(client.session, attempt.pk), Basis.CHECKED, watched=True)


def test_reports_may_come_twice_and_out_of_order(lms, sitting):
    now = int(time.time())
    for _ in range(2):
        lms.report("ended", at=now, started_at=now - 20)
        lms.report("started", at=now - 20)
    attempt = Attempt.objects.get()
    assert (attempt.lms_id, second_of(attempt.started_at), second_of(attempt.ended_at)) == ("7", now - 20, now)
    assert attempt.sittings.get().closure == Sitting.Closure.ENDED


def test_an_end_that_comes_in_a_rush_is_answered_first_and_keeps_its_time(lms, sitting):
    now = int(time.time())
    assert lms.report("ended", ahead=100, attempt_id="").status_code == 200
    assert lms.report("ended", ahead=100, at=now, started_at=now - 20).status_code == 200
    assert lms.report("lease", ahead=100, session="another").json() == {"lease": None}
    assert Attempt.objects.get().ended_at is None
    with days_later(0.01):
        act_on_waiting_reports.delay()
    assert Attempt.objects.get().sittings.get().closure == Sitting.Closure.ENDED
    assert abs(second_of(Attempt.objects.get().ended_at) - now) < 60
    assert not WaitingReport.objects.exists()


@pytest.mark.parametrize(
    ("event", "claims", "cause"),
    [("switched", {"enabled": False}, Cause.PROCTORING_OFF), ("opened", {"open_until": 2**31}, Cause.OPENED_TO_ALL)],
)
def test_lifting_the_gate_excuses_a_student_whose_start_still_waits(lms, event, claims, cause):
    now = int(time.time())
    lms.report("started", ahead=100, at=now - 600)
    lms.report(event, at=now - 590, **claims)
    act_on_waiting_reports.delay()
    lms.report("ended", at=now)
    assert Attempt.objects.values_list("result", "cause").get() == (Result.INCOMPLETE, cause)


def test_an_attempt_that_never_reached_us_is_unmonitored_until_it_turns_out_that_we_were_down(lms):
    now = int(time.time())
    lms.report("ended", at=now, started_at=now - 600)
    assert [(i.kind, i.seconds) for i in Attempt.objects.get(result=Result.FLAGGED).incidents.all()] == [
        ("unmonitored", 600)
    ]
    lms.report("outage", at=now - 700, until=now + 1)
    assert not Attempt.objects.get(result=Result.INCOMPLETE).incidents.exists()


def test_a_quiz_opened_to_everyone_flags_nobody(lms):
    now = int(time.time())
    lms.report("started", at=now - 600, opened_to_all=True)
    lms.report("ended", at=now)
    assert Attempt.objects.values_list("result", "cause").get() == (Result.INCOMPLETE, Cause.OPENED_TO_ALL)


def test_a_platforms_wrong_clock_is_corrected(lms):
    now = int(time.time())
    lms.report("started", at=now - 140, iat=now - 40, exp=now + 200)
    assert second_of(Attempt.objects.get().started_at) == pytest.approx(now - 100, abs=10)


def test_a_lease_is_for_one_student_quiz_and_login(lms, sitting, client):
    lease = lms.report("lease", session="login-1").json()["lease"]
    key = jwt.PyJWK(client.get("/lti/keys/").json()["keys"][0])
    claims = jwt.decode(lease, key, ["RS256"], audience=lms.origin, issuer=lms.client_id)
    assert (claims["sub"], claims["session"], claims["exp"] - claims["iat"]) == ("student-1", "login-1", 60)
    for other in ({"session": "login-2"}, {"sub": "student-2"}, {names.RESOURCE_LINK: {"id": "quiz-2"}}):
        assert lms.report("lease", {"session": "login-1"} | other).json() == {"lease": None}
    assert SigningPlatform("https://other.example.org").report("lease", session="login-1").json() == {"lease": None}


def test_a_lease_follows_frames_received_even_if_none_was_judged(lms, sitting):
    now = int(time.time())
    Sitting.objects.update(opened_at=moment_of(now - 300))
    assert lms.report("lease", session="login-1").json() == {"lease": None}
    Heard.objects.create(sitting=sitting, start=now - 5, end=now)
    assert lms.report("lease", session="login-1").json()["lease"]


def test_asking_now_and_then_without_a_socket_earns_no_lease_and_excuses_no_silence(lms, sitting, client):
    long_ago = moment_of(int(time.time()) - 300)
    Sitting.objects.update(opened_at=long_ago)
    token = socket_token(client.session, sitting.attempt_id)
    for _ in range(2):
        Browser.objects.update(seen_at=moment_of(int(time.time()) - 25))
        answer = client.post(reverse("student:without-socket", args=[sitting.attempt_id]), {"token": token}).json()
        assert (answer["stage"], answer["lease"]) == ("sitting", None)
    assert not Heard.objects.exists()


def test_the_silence_of_a_web_process_that_hung_with_the_socket_is_ours(lms, sitting, client):
    arrival = arrival_in(client.session, sitting.attempt_id)
    note_browser(sitting.attempt, arrival)
    Browser.objects.update(seen_at=moment_of(since := int(time.time()) - 25))
    note_browser(sitting.attempt, arrival, Basis.BLOCKED)
    assert Heard.objects.get().start == since


def test_a_copied_quiz_keeps_its_settings(lms):
    lms.report("switched", enabled=True)
    Exam.objects.update(allows_breaks=True)
    lms.report("switched", {names.RESOURCE_LINK: {"id": "quiz-2"}}, enabled=True, copied_from="quiz-1")
    assert Exam.objects.get(lms_id="quiz-2").allows_breaks


@pytest.mark.parametrize(
    "change",
    [
        {"aud": "another-tool"},
        {names.MESSAGE_TYPE: "LtiResourceLinkRequest"},
        {names.DEPLOYMENT: "2"},
        {"exp": 2**32},
        {"at": "yesterday"},
        {"event": "unheard of"},
    ],
)
def test_a_bad_report_is_refused_with_its_cause(lms, change):
    response = lms.report("started", change)
    assert (response.status_code, list(response.json())) == (400, ["error"])
    assert not Attempt.objects.exclude(started_at=None).exists()


def test_the_end_pages_button_opens_the_record_again_but_only_in_the_browser_that_used_it(lms, sitting, settings):
    shell = {"origin": lms.origin, "session": "login-1", "browser": "one"}
    page = lms.launch(Client(), lms.proctoring() | {names.MESSAGE_TYPE: "LtiEndAssessment", names.SHELL: shell})

    def press(browser):
        form = {"ticket": page.context["ticket"]}
        return browser.post(reverse("lti:window"), form, headers={"Origin": settings.SAMEFACE_URL}).get("Location")

    browser, record = Client(), reverse("student:attempt", args=[sitting.attempt_id])
    assert [press(browser), press(browser), press(Client())] == [record, record, None]
    lms.launch(browser, {"sub": "student-2"})
    assert press(browser) is None
