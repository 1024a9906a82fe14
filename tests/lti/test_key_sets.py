import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

import pytest
from django.utils import timezone

from lti import key_sets
from lti.models import Registration
from lti.signing import key_set
from tests.kit.platform import SigningPlatform, signer_for

pytestmark = pytest.mark.django_db


class KeyServer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.body).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def keys():
    with HTTPServer(("127.0.0.1", 0), KeyServer) as server:
        server.status, server.asked = 200, 0
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def lms(keys, monkeypatch):
    monkeypatch.setattr(key_sets, "KNOWN_KEY_SECONDS", 60)  # on a slow machine too, the answer comes in time
    lms = SigningPlatform(key_set_url=f"http://127.0.0.1:{keys.server_port}/")
    Registration.objects.update(key_set_tried_at=timezone.now() - timedelta(hours=2))
    return lms


def test_a_rotated_key_is_fetched(lms, keys, client):
    Registration.objects.update(key_set_tried_at=timezone.now() - timedelta(minutes=1))
    lms.signer = signer_for("rotated")
    keys.body = key_set([lms.signer])
    assert [lms.launch(client).status_code for _ in range(2)] == [302, 302]
    assert keys.asked == 1


@pytest.mark.parametrize(("status", "body"), [(503, {}), (200, {"keys": []}), (200, ["nonsense"])])
def test_known_keys_outlive_a_broken_key_set(lms, keys, client, status, body):
    keys.status, keys.body = status, body
    assert (lms.launch(client).status_code, keys.asked) == (302, 1)


def test_a_withdrawn_key_stops_working(lms, keys, client):
    keys.body = key_set([signer_for("rotated")])
    assert "does not publish" in lms.launch(client).text


def test_a_report_is_worth_repeating_while_the_keys_cannot_be_had(lms, keys):
    keys.status, keys.body, lms.signer = 503, {}, signer_for("rotated")
    assert lms.report("started").status_code == 503


def test_the_periodic_job_fetches_before_a_launch_would_have_to(lms, keys, client):
    Registration.objects.update(key_set_tried_at=timezone.now() - timedelta(minutes=40))
    keys.body = key_set([signer_for("rotated")])
    key_sets.refresh_key_sets(), key_sets.refresh_key_sets()
    assert (keys.asked, Registration.objects.get().key_set) == (1, keys.body)


def test_a_launch_with_a_new_key_takes_it_from_the_fetch_that_is_under_way(lms, keys, client, monkeypatch):
    lms.signer = signer_for("rotated")
    Registration.objects.update(key_set_asked_at=timezone.now())
    arrive = {"key_set": key_set([lms.signer]), "key_set_asked_at": None}
    monkeypatch.setattr(key_sets, "OTHERS_SECONDS", 60)
    monkeypatch.setattr(key_sets, "time", mock.Mock(sleep=lambda seconds: Registration.objects.update(**arrive)))
    assert (lms.launch(client).status_code, keys.asked) == (302, 0)


def test_the_claim_of_a_process_that_died_lapses(lms, keys, client):
    Registration.objects.update(key_set_asked_at=timezone.now() - 2 * key_sets.CLAIM)
    keys.body = key_set([lms.signer])
    assert (lms.launch(client).status_code, keys.asked) == (302, 1)
