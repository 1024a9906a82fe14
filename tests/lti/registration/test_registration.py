import json
import time
from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from lti import claims as names
from lti.adapters.moodle import PLUGIN
from lti.models import Registration, origin_of
from lti.registration.dynamic import PLATFORM, TOOL
from lti.registration.invitations import invite
from lti.registration.models import Invitation
from lti.registration.status import steps_of
from lti.signing import key_set
from proctoring.people.models import Platform
from proctoring.web.forms import validate_address
from tests.kit.administrator import administrator_client
from tests.kit.platform import INSTRUCTOR, SigningPlatform, signer_for
from tests.kit.rows import a_course, an_exam
from tests.lti.registration.answering import answering

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin_client():
    return administrator_client()


@pytest.fixture
def lms():
    with answering() as lms:
        lms.answers["/configuration"] = {
            "issuer": lms.url,
            "authorization_endpoint": f"{lms.url}/auth",
            "token_endpoint": f"{lms.url}/token",
            "jwks_uri": f"{lms.url}/keys",
            "registration_endpoint": f"{lms.url}/register",
            PLATFORM: {"product_family_code": "moodle"},
        }
        lms.answers["/register"] = {"client_id": "client-1", TOOL: {"deployment_id": "7"}}
        lms.answers["/keys"] = key_set([signer_for("lms")])
        yield lms


def paste(client, lms, url=None, token="let-me-in"):
    query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": token}
    return client.get(urlsplit(url or invite()[0]).path, query)


def test_one_url_registers_one_platform_once(client, lms):
    url = invite()[0]
    assert url.split("/")[-2] not in str(Invitation.objects.values())
    assert paste(client, lms, url).status_code == 200

    registration = Registration.objects.get()
    assert (registration.issuer, registration.client_id, registration.platform.origins) == (
        lms.url,
        "client-1",
        [lms.url],
    )
    assert registration.gate_auth_url == f"{lms.url}{PLUGIN}/auth.php"
    assert (registration.knows_deployment("7"), registration.knows_deployment("8")) == (True, False)
    _, authorisation, body = lms.heard[-1]
    assert authorisation == "Bearer let-me-in"
    assert json.loads(body)[TOOL]["custom_parameters"]["sameface_reports"].endswith("/lti/reports/")
    assert "sameface_zone" not in json.loads(body)[TOOL]["custom_parameters"]

    assert "used already" in paste(client, lms, url).text
    assert len(lms.heard) == 2


def test_an_expired_or_made_up_url_contacts_nobody(client, lms):
    url = invite()[0]
    Invitation.objects.update(expires_at=timezone.now())
    assert [paste(client, lms, tried).status_code for tried in (url, "/lti/register/guess/")] == [400, 400]
    assert lms.heard == []


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("/configuration", {"issuer": "https://another.example.org"}, "answers at another address"),
        ("/configuration", {"jwks_uri": "http://keys.example.org/"}, "must start with https"),
        ("/configuration", {"authorization_endpoint": "javascript:alert(1)"}, "not a full web address"),
        ("/configuration", {"token_endpoint": None}, "token_endpoint is missing"),
        ("/configuration", (200, "<html>", {}), "JSON object"),
        ("/configuration", (200, [1], {}), "JSON object"),
        ("/configuration", (302, "", {"Location": "/keys"}), "status 302"),
        ("/register", (401, "token_already_used", {}), "status 401"),
        ("/register", {"client_id": ""}, "client_id is missing"),
    ],
)
def test_a_failure_names_its_cause_saves_nothing_and_leaves_the_url_usable(client, lms, path, answer, cause):
    url, sound = invite()[0], lms.answers[path]
    lms.answers[path] = sound | answer if isinstance(answer, dict) else answer
    assert cause in paste(client, lms, url).text
    assert not Platform.objects.exists()
    lms.answers[path] = sound
    assert paste(client, lms, url).status_code == 200


def test_a_mail_scanner_that_opens_the_url_does_not_use_it_up(client, lms):
    url = invite()[0]
    assert "Paste it where" in client.get(urlsplit(url).path).text
    assert paste(client, lms, url, token="a\r\nb").status_code == 400
    assert paste(client, lms, url).status_code == 200


def test_a_site_that_registers_again_keeps_its_platform_even_at_a_new_address(client, lms):
    moved = SigningPlatform("https://old.example.org").platform
    paste(client, lms, invite(moved)[0])
    paste(client, lms)
    lms.answers["/register"]["client_id"] = "client-2"
    paste(client, lms)
    assert Platform.objects.get().registrations.count() == 3
    assert lms.url in Platform.objects.get().origins


def test_the_status_page_stops_at_the_first_missing_step(client, admin_client, lms):
    paste(client, lms)
    platform, keys = Platform.objects.get(), lms.answers.pop("/keys")
    plugin = {"active": False}
    mends = [
        ("fetch its keys", lambda: lms.answers.update({"/keys": keys})),
        ("plugin is installed", lambda: lms.answers.update({f"{PLUGIN}/status.php": plugin})),
        ("tool is active", lambda: plugin.update(active=True, time=0)),
        ("can reach Sameface", lambda: plugin.update(reachable=True)),
        ("clocks agree", lambda: plugin.update(time=int(time.time()))),
        ("tells Sameface of groups", lambda: plugin.update(groups=True)),
        ("tells Sameface of coming exams", lambda: plugin.update(times=True)),
        ("cron is running", lambda: plugin.update(cron=True)),
        ("quiz is proctored", lambda: an_exam(a_course(platform), enabled=True)),
        ("launch has arrived", lambda: Registration.objects.update(last_launch_at=timezone.now())),
    ]
    for missing, mend in mends:
        last = steps_of(platform)[-1]
        assert (missing in last.title, last.done) == (True, False)
        mend()
    assert "Everything is set up" in admin_client.get(f"/manage/platforms/{platform.pk}/").text


def test_the_manual_form_takes_pasted_values_and_recognises_moodle(admin_client):
    site = "https://lms.example.edu/moodle"
    form = {
        "name": "Moodle",
        "issuer": f" {site} ",
        "client_id": "abc\n",
        "deployments": "1, 2;3 3",
        "auth_url": f"{site}/mod/lti/auth.php",
        "key_set_url": "lms.example.edu/certs.php",
    }
    assert "not a full web address" in admin_client.post("/manage/platforms/manual/", form).text
    form["key_set_url"] = f"{site}/mod/lti/certs.php"
    assert admin_client.post("/manage/platforms/manual/", form).status_code == 302

    registration = Registration.objects.get()
    assert (registration.issuer, registration.client_id, registration.product) == (site, "abc", "moodle")
    assert sorted(map(str, registration.deployments.all())) == ["1", "2", "3"]
    assert registration.platform.origins == ["https://lms.example.edu"]

    other = Platform.objects.create(name="Other")
    assert "belong to the platform Moodle" in admin_client.post(f"/manage/platforms/{other.pk}/manual/", form).text


def test_removing_a_registration_refuses_its_reports_and_keeps_its_data(admin_client):
    lms = SigningPlatform()
    assert lms.report("started").status_code == 200
    admin_client.post(f"/manage/registrations/{lms.registration.pk}/remove/")
    assert lms.report("ended").status_code == 400
    assert lms.platform.persons.get().attempts.exists()


def test_only_an_administrator_makes_a_url(client, admin_client):
    assert client.post("/manage/platforms/invite/").status_code == 302
    assert not Invitation.objects.exists()
    assert "/lti/register/" in admin_client.post("/manage/platforms/invite/").text


@pytest.mark.parametrize(
    ("custom", "role", "acting"),
    [
        ({}, "assistant", True),
        ({"sameface_manage": "false", "sameface_acting": "false"}, "assistant", False),
        ({"sameface_manage": "true", "sameface_acting": "false"}, "instructor", False),
    ],
)
def test_a_moodle_launch_gets_only_what_the_plugin_vouches_for(client, custom, role, acting):
    SigningPlatform(product="moodle").launch(client, {names.ROLES: [INSTRUCTOR], names.CUSTOM: custom})
    assert ([*client.session["roles"].values()], client.session["acting"]) == ([role], acting)


@given(st.text("ab.:;,'*@/ []\n", max_size=12), st.text("ab;:*@", max_size=4))
def test_no_accepted_address_can_add_to_the_content_security_policy(before, after):
    url = f"https://{before}lms.example.org{after}/x"
    try:
        validate_address(url)
    except ValidationError:
        return
    assert not set(origin_of(url)) & set(";,'* \n@")
