import base64
import json
import logging

import pytest
import requests
from celery import shared_task
from django.db import IntegrityError
from hypothesis import given
from hypothesis import strategies as st

from proctoring.people.models import Person
from sameface.health.logs import JsonFormatter, scrub

log = logging.getLogger(__name__)


@pytest.fixture
def lines(caplog):
    return lambda: [json.loads(JsonFormatter().format(record)) for record in caplog.records]


@pytest.mark.django_db
def test_a_request_is_logged_by_its_route_and_never_its_path(client, lines):
    client.get("/lti/register/hush/")
    client.get("/hush/")
    assert [(line["status"], line["message"]) for line in lines()] == [
        (400, "Bad Request: /lti/register/<str:secret>/"),
        (404, "Not Found: [path]"),
    ]


@pytest.mark.django_db
def test_a_failed_sign_in_names_neither_account_nor_address(client, lines):
    client.post("/manage/login/", {"username": "hush", "password": "hush"}, REMOTE_ADDR="192.0.2.7")
    assert "login failure" in str(lines())
    assert not any(word in str(lines()) for word in ("hush", "192.0.2.7"))


def test_an_exception_keeps_its_place_and_loses_the_values_that_it_quotes(lines):
    @shared_task
    def failing():
        raise RuntimeError("Hush") from IntegrityError("Key (name)=(Hush) already exists")

    failing.apply()
    log.warning("%s: %s", Person(pk=7, name="Hush"), KeyError("Hush"))
    task, warning = lines()
    assert "Hush" not in str(task)
    assert all(word in task["traceback"] for word in ("IntegrityError", "RuntimeError", "in failing"))
    assert warning["message"] == "person 7: KeyError"


def test_a_network_error_keeps_its_host_and_cause(lines):
    log.warning("%s", requests.ConnectionError("Max retries with url: /hush?a=b (refused) redis://:hush@redis:6379/0"))
    assert lines()[0]["message"] == "ConnectionError: Max retries with url: [path] (refused) redis://redis:6379"


@given(st.binary(min_size=24, max_size=64), st.emails(domains=st.just("example.edu")))
def test_tokens_and_email_addresses_are_hidden(random, email):
    token = base64.urlsafe_b64encode(random).decode().rstrip("=")
    scrubbed = scrub(f"for {email} with {token} and {random.hex()} in refuse_to_start_if_unready_for_long")
    assert not any(secret in scrubbed for secret in (token, random.hex(), email))
    assert scrubbed.endswith("refuse_to_start_if_unready_for_long")
