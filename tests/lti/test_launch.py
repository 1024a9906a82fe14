import time
from datetime import timedelta

import jwt
import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from lti import claims as names
from lti.claims import Claims, Refused, course_role
from lti.models import Login
from lti.signing import Signer
from proctoring.attempts.models import Attempt
from proctoring.people.models import Person, Role
from tests.kit.platform import INSTRUCTOR, LEARNER, SigningPlatform, signer_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def lms():
    return SigningPlatform()


def assert_refused(response, client, cause):
    assert response.status_code == 400
    assert cause in response.text
    assert "person" not in client.session
    assert not Attempt.objects.exists()


def test_a_launch_signs_the_person_in_and_refreshes_their_details(lms, client):
    lms.launch(client)
    lms.launch(client, {"name": "New Name", names.LTI + "lis": {"person_sourcedid": "007"}})
    person = Person.objects.get()
    assert (person.name, person.student_number, client.session["person"]) == ("New Name", "007", person.pk)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"exp": 1}, "expired"),
        ({"iat": 2**32, "exp": 2**32 + 60}, "dated in the future"),
        ({"iss": "https://other.example.org"}, "different platform"),
        ({"aud": "another-tool"}, "not valid"),
        ({"aud": ["tool", "another-tool"]}, "not valid"),
        ({"aud": ["tool", "another-tool"], "azp": "another-tool"}, "not valid"),
        ({"aud": "another-tool", "azp": "tool"}, "not valid"),
        ({"nonce": "another"}, "different login"),
        ({names.DEPLOYMENT: "2"}, "deployment"),
        ({names.DEPLOYMENT: None}, "deployment"),
        ({names.VERSION: "1.1"}, "version"),
        ({names.MESSAGE_TYPE: "SamefaceReport"}, "message type"),
        ({names.ROLES: None}, "Roles"),
        ({names.RESOURCE_LINK: "text"}, "not valid"),
        ({"sub": None}, "sub"),
        ({"sub": "x" * 256}, "too long"),
        ({names.ATTEMPT_NUMBER: "first", names.MESSAGE_TYPE: "LtiStartProctoring"}, "whole number"),
    ],
)
def test_a_bad_launch_names_its_cause_and_opens_no_session(lms, client, change, cause):
    assert_refused(lms.launch(client, change), client, cause)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({names.START_URL: "javascript:alert(1)"}, "not a web address"),
        ({names.SHELL: {"origin": "https://other.example.org", "session": "s"}}, "registered address"),
        ({names.SESSION_DATA: None}, "session_data"),
    ],
)
def test_a_bad_proctoring_launch_opens_no_attempt(lms, client, change, cause):
    assert_refused(lms.launch(client, lms.proctoring() | change), client, cause)


@pytest.mark.parametrize("forgery", ["another key", "no signature", "shared secret", "no expiry", "not a token"])
def test_a_forged_launch_is_refused(lms, client, forgery):
    asked, header = lms.log_in(client), {"kid": lms.signer.kid}
    claims = lms.claims({"nonce": asked["nonce"], "iat": int(time.time())})
    lasting = claims | {"exp": 2**32}
    token, cause = {
        "another key": (Signer(lms.signer.kid, signer_for("forger").private_pem).sign(claims), "signature"),
        "no signature": (jwt.encode(lasting, None, "none", header), "signature"),
        "shared secret": (jwt.encode(lasting, lms.signer.public_jwk["n"], "HS256", header), "signature"),
        "no expiry": (jwt.encode(claims, lms.signer.private_pem, "RS256", header), "exp"),
        "not a token": ("a.b.c", "not a signed token"),
    }[forgery]
    assert_refused(client.post("/lti/launch/", {"id_token": token, "state": asked["state"]}), client, cause)


def signed_form(lms, client):
    asked = lms.log_in(client)
    return {"id_token": lms.signer.sign(lms.claims({"nonce": asked["nonce"]})), "state": asked["state"]}


def test_a_launch_serves_once(lms, client):
    form, thief = signed_form(lms, client), Client()
    thief.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    assert client.post("/lti/launch/", form).status_code == 302
    assert_refused(thief.post("/lti/launch/", form), thief, "used already")


def test_a_launch_is_good_only_in_the_browser_that_began_it(lms, client):
    other = Client()
    assert_refused(other.post("/lti/launch/", signed_form(lms, client)), other, "another browser")


def test_a_state_from_another_login_is_refused(lms, client):
    form = signed_form(lms, client) | {"state": lms.log_in(client)["state"]}
    assert_refused(client.post("/lti/launch/", form), client, "different login")


def test_a_login_expires(lms, client):
    form = signed_form(lms, client)
    Login.objects.update(created_at=timezone.now() - timedelta(minutes=11))
    assert_refused(client.post("/lti/launch/", form), client, "expired")


def test_one_platform_cannot_answer_anothers_login(lms, client):
    other, asked = SigningPlatform("https://other.example.org"), lms.log_in(client)
    token = other.signer.sign(other.claims({"nonce": asked["nonce"]}))
    assert_refused(
        client.post("/lti/launch/", {"id_token": token, "state": asked["state"]}), client, "different platform"
    )


def test_an_unregistered_platform_is_told_so_inside_its_own_frame(client):
    response = client.get("/lti/login/", {"iss": "https://other.example.org", "login_hint": "1"})
    assert_refused(response, client, "not registered")
    assert "frame-ancestors *" in response["Content-Security-Policy"]


def test_a_clock_a_little_ahead_is_accepted(lms, client):
    assert lms.launch(client, {"iat": int(time.time()) + 30}).status_code == 302


def test_a_launch_clears_the_last_users_session(lms, client):
    page = lms.launch(client, lms.proctoring())["Location"]
    assert client.get(page).status_code == 200
    lms.launch(client, {"sub": "student-2"})
    assert client.get(page).status_code == 404


def test_the_same_subject_on_two_platforms_is_two_people(lms, client):
    lms.launch(client)
    SigningPlatform("https://other.example.org").launch(client)
    assert Person.objects.count() == 2


def test_an_instructor_reaches_only_the_courses_that_they_launched(lms, client):
    others = lms.launch(Client(), {"sub": "other", names.ROLES: [INSTRUCTOR], names.CONTEXT: {"id": "2"}})["Location"]
    own = lms.launch(client, {names.ROLES: [INSTRUCTOR]})["Location"]
    assert (client.get(own).status_code, client.get(others).status_code) == (200, 404)
    lms.launch(client, {names.ROLES: [LEARNER]})
    assert client.get(own).status_code == 404


def test_somebody_logged_in_as_a_student_cannot_enrol(lms, client):
    response = client.get(
        lms.launch(client, lms.proctoring() | {names.CUSTOM: {"sameface_acting": "true"}})["Location"]
    )
    assert (response.status_code, Attempt.objects.count()) == (403, 0)


def test_cookies_are_partitioned_when_the_lms_is_another_site(lms, client, settings):
    settings.SESSION_COOKIE_SAMESITE, settings.SESSION_COOKIE_SECURE = "None", True
    assert "SameSite=None; Partitioned" in lms.launch(client).cookies["sameface_session"].OutputString()


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        ([INSTRUCTOR], Role.INSTRUCTOR),
        ([INSTRUCTOR, f"{names.MEMBERSHIP}/Instructor#TeachingAssistant"], Role.ASSISTANT),
        ([LEARNER, "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"], Role.STUDENT),
        (["http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"], None),
        (INSTRUCTOR, None),
    ],
)
def test_only_a_course_role_counts(roles, role):
    assert course_role(roles) is role


any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b"]), inner),
    max_leaves=6,
)


@given(any_json)
def test_any_claim_reads_as_text_or_a_number_or_is_refused(value):
    claims = Claims({"a": value})
    assert "\0" not in claims.text("a") + claims.text("a", "b")
    try:
        number = claims.number("a")
    except Refused:
        return
    assert number == int(float(value))


def test_a_tab_of_its_own_gets_cookies_with_no_partition(lms, client, settings):
    settings.SESSION_COOKIE_SAMESITE, settings.SESSION_COOKIE_SECURE = "None", True
    client.defaults["HTTP_SEC_FETCH_DEST"] = "document"
    assert lms.launch(client).cookies["sameface_session"]["samesite"] == "None"
