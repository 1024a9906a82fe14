import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.utils import timezone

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
def lms(keys):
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
