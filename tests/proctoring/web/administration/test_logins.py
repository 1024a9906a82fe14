import time
from base64 import b32decode

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection
from django.http import HttpResponse
from django.test import Client

from proctoring.audit.models import Entry
from proctoring.vault.models import Authenticator
from proctoring.web.pages import administrator_required, is_administrator
from tests.kit.administrator import PASSWORD, administrator_client, code_for
from tests.kit.rows import a_course, a_person, signed_in

pytestmark = pytest.mark.django_db
LOGIN, CODE = "/manage/login/", "/manage/login/code/"


@pytest.fixture
def account():
    return User.objects.create_user("kept", password=PASSWORD, is_staff=True)


def is_in(client):
    return is_administrator(client.get(LOGIN).wsgi_request)


def give_password(client, password=PASSWORD, query="", **options):
    return client.post(LOGIN + query, {"username": "kept", "password": password}, follow=True, **options)


def first_sign_in(client, query=""):
    key = give_password(client, query=query).context["key"]
    return key, client.post(CODE, {"code": code_for(key)})


def test_a_password_alone_lets_nobody_in(client, account):
    assert "Set up your second factor" in give_password(client).text
    assert not client.get(LOGIN).wsgi_request.user.is_authenticated


def test_a_session_without_a_second_factor_is_sent_to_sign_in(client, account):
    client.force_login(account)
    response = administrator_required(lambda request: HttpResponse())(client.get(CODE).wsgi_request)
    assert response.url.startswith(LOGIN)


def test_nothing_in_a_stolen_database_signs_anybody_in(client, account):
    key, _ = first_sign_in(client)
    assert is_in(client)
    thief = Client()
    thief.cookies[settings.SESSION_COOKIE_NAME] = Session.objects.get().pk
    assert not is_in(thief)
    with connection.cursor() as cursor:
        cursor.execute("SELECT key, secret FROM otp_totp_totpdevice, vault_authenticator")
        plain, sealed = cursor.fetchone()
    assert b32decode(key.replace(" ", "")) not in bytes.fromhex(plain) + bytes(sealed)
    client.post("/manage/logout/")
    assert not Session.objects.exists()


def test_the_key_is_shown_once_and_a_code_serves_once(client, account):
    key = give_password(client).context["key"]
    code = code_for(key)
    client.post(CODE, {"code": f"{code[:3]} {code[3:]}"})
    assert is_in(client)
    other = Client()
    assert "key" not in give_password(other).context
    assert "has been used" in other.post(CODE, {"code": code}).text
    assert not is_in(other)


def test_setting_up_a_second_factor_is_logged_and_signing_in_with_it_is_not(client, account):
    key, _ = first_sign_in(client)
    Authenticator.objects.update(last_t=-1)
    give_password(other := Client())
    other.post(CODE, {"code": code_for(key)})
    assert is_in(other)
    assert Entry.objects.get(account=account).changes == [{"label": "Second factor", "old": "off", "new": "on"}]


def test_wrong_codes_make_even_the_right_one_wait(client, account):
    key = give_password(client).context["key"]
    client.post(CODE, {"code": "letters"})
    assert Authenticator.objects.get().throttling_failure_count == 1
    Authenticator.objects.update(throttling_failure_count=10)
    assert "doubles the wait" in client.post(CODE, {"code": code_for(key)}).text
    assert not is_in(client)


@pytest.mark.parametrize("change", ["time passes", "password changes", "somebody else gives the password"])
def test_a_half_finished_sign_in_lapses(client, account, monkeypatch, change):
    key = give_password(client).context["key"]
    if change == "time passes":
        monkeypatch.setattr(time, "time", lambda now=time.time(): now + 601)  # noqa: B008
    elif change == "password changes":
        account.set_password("another one altogether")
        account.save()
    else:
        give_password(Client())
    assert client.post(CODE, {"code": code_for(key)}).url == LOGIN


def test_five_wrong_passwords_lock_that_address_out_and_no_other(client, account):
    assert [give_password(client, "wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    assert give_password(client).status_code == 429
    assert "key" in give_password(Client(), REMOTE_ADDR="192.0.2.7").context


def test_an_account_that_is_not_staff_is_refused(client):
    User.objects.create_user("kept", password=PASSWORD)
    assert "Please enter a correct" in give_password(client).text


@pytest.mark.parametrize(
    ("asked", "reached"), [("/manage/x/", "/manage/x/"), ("//example.org", "/"), ("nonsense", "/")]
)
def test_signing_in_leads_only_to_our_own_pages(client, account, asked, reached):
    assert first_sign_in(client, f"?next={asked}")[1].url == reached


def test_signing_in_ends_the_visit_from_an_lms(account):
    client = signed_in(a_person(a_course()))
    first_sign_in(client)
    assert is_in(client)
    assert "person" not in client.session


def test_signing_out():
    client = administrator_client()
    assert is_in(client)
    client.post("/manage/logout/")
    assert not is_in(client)


@pytest.mark.parametrize(
    ("options", "admitted"),
    [({}, True), ({"REMOTE_ADDR": "192.0.2.7"}, False), ({"HTTP_X_FORWARDED_FOR": "127.0.0.1"}, False)],
)
def test_the_demo_admits_only_this_computer(client, options, admitted):
    client.post("/manage/demo/", **options)
    assert is_in(client) == admitted
