import io
import os
import subprocess

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from proctoring.audit.models import Entry
from proctoring.vault.keys import new_key
from proctoring.web.pages import is_administrator
from sameface.settings.refusals import refusals
from sameface.startup import refuse_to_start_if_unready
from sameface.throwaway.site import SAMEFACE
from tests import needs
from tests.kit.administrator import PASSWORD, administrator_client

PLACES = {
    "SAMEFACE_URL": "https://sameface.example.edu",
    "SAMEFACE_DATABASE_URL": "postgres://nobody@127.0.0.1:1/none",
    "SAMEFACE_REDIS_URL": "redis://127.0.0.1:1/0",
}


def run(*arguments, **env):
    env |= {"PATH": os.environ["PATH"], "PYTHONPATH": str(needs.ROOT)}
    return subprocess.run([*SAMEFACE, *arguments], env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def variables():
    lines = run("make_secrets", **PLACES).stdout.splitlines()
    return PLACES | dict(line.split("=", 1) for line in lines if not line.startswith("#"))


def test_made_secrets_are_accepted(variables):
    for url in ("https://Sameface.example.edu:443/", "http://localhost:8000", "http://[::1]:8000"):
        assert not list(refusals(variables | {"SAMEFACE_URL": url}))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SAMEFACE_URL", "http://sameface.example.edu"),
        ("SAMEFACE_URL", "http://localhost.example.edu"),
        ("SAMEFACE_URL", "sameface.example.edu"),
        ("SAMEFACE_URL", "https://example.edu/sameface"),
        ("SAMEFACE_SECRET_KEY", ""),
        ("SAMEFACE_SECRET_KEY", "q8Zk2LmP0x"),
        ("SAMEFACE_SECRET_KEY", "0123456789" * 6),
        ("SAMEFACE_SECRET_KEY", "django-insecure-q8Zk2LmP0xw7Rt5Yv3Nb1Hc9Jd4Fg6Sa8Ue2Io0Q"),
        ("SAMEFACE_METRICS_TOKEN", "hunter2"),
        ("SAMEFACE_KEYS", "a:" + "A" * 43 + "="),
        ("SAMEFACE_KEYS", f"{new_key()},short:AAAA"),
        ("SAMEFACE_REDIS_URL", "localhost"),
        ("SAMEFACE_DATABASE_URL", "sqlite:///file"),
    ],
    ids=lambda value: value if value.startswith("SAMEFACE") else "",
)
def test_production_refuses(variables, name, value):
    (refusal,) = refusals(variables | {name: value})
    assert refusal.startswith(name)


@given(st.dictionaries(st.sampled_from([*PLACES, "SAMEFACE_KEYS", "SAMEFACE_SECRET_KEY"]), st.text()))
def test_arbitrary_variables_get_refusals_and_no_crash(typed):
    assert {refusal[:9] for refusal in refusals(typed)} == {"SAMEFACE_"}


def test_every_refusal_is_told_at_once_without_a_traceback():
    done = run("serve", **PLACES | {"SAMEFACE_URL": "http://sameface.example.edu"})
    assert done.returncode == 1
    assert [line.split()[1] for line in done.stderr.splitlines()[1:]] == [
        "SAMEFACE_SECRET_KEY",
        "SAMEFACE_KEYS",
        "SAMEFACE_URL",
    ]


@pytest.mark.django_db
def test_start_up_refuses_debug_mode_missing_weights_and_a_wrong_key(settings, tmp_path):
    settings.SAMEFACE_ENGINE, settings.SAMEFACE_EMBEDDED, settings.SAMEFACE_MODELS = "dlib", False, tmp_path
    refuse_to_start_if_unready()
    for name, value, said in [
        ("SAMEFACE_KEYS", [new_key()], "Put that key back"),
        ("SAMEFACE_ENGINE", "sface", "sameface models"),
        ("DEBUG", True, "DEBUG is on"),
    ]:
        setattr(settings, name, value)
        with pytest.raises(SystemExit, match=said):
            refuse_to_start_if_unready()


@pytest.fixture
def administrator(db, monkeypatch):
    def command(*arguments, typed=PASSWORD):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}\n"))
        call_command("administrator", *arguments, stdout=(output := io.StringIO()))
        return output.getvalue()

    return command


def test_an_account_needs_a_good_password_and_a_name_of_its_own(administrator):
    with pytest.raises(CommandError, match="at least 12"):
        administrator("add", "kept", typed="short")
    with pytest.raises(CommandError, match="no account"):
        administrator("reset", "kept")
    assert "goes to k@example.org" in administrator("add", "kept", "--email", "k@example.org")
    with pytest.raises(CommandError, match="exists already"):
        administrator("add", "kept", typed="another good long phrase")
    assert User.objects.get().check_password(PASSWORD)
    assert administrator("list") == "kept\thas yet to sign in\tk@example.org\n"


@pytest.mark.parametrize("action", ["reset", "remove"])
def test_resetting_or_removing_an_account_ends_its_sessions(administrator, action):
    client = administrator_client()
    administrator(action, client.account.username)
    assert not is_administrator(client.get("/manage/login/").wsgi_request)
    page = client.post("/manage/login/", {"username": client.account.username, "password": PASSWORD}, follow=True)
    assert ("Set up your second factor" in page.text) == (action == "reset")
    assert Entry.objects.get().action == {"reset": "reset_account", "remove": "revoked"}[action]
