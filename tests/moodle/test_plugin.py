"""What can be checked of the Moodle plugin without a Moodle. Its tokens here come from Sameface's own gate."""

import base64
import hashlib
import hmac
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from hypothesis import given, settings
from hypothesis import strategies as st

from lti import claims as names
from lti.keys import tool_signer
from lti.signing import Signer
from proctoring.attempts.arrivals import Arrival
from proctoring.attempts.gates import gate_of
from tests import needs
from tests.kit.rows import an_attempt

PLUGIN = needs.ROOT / "moodle/quizaccess_sameface"
SITE, SESSION = "https://moodle.example.org", "a" * 64


@pytest.fixture(scope="module")
def php():
    return needs.program("php")


def test_every_php_file_parses(php):
    files = list(PLUGIN.rglob("*.php"))
    assert len(files) > 20
    for path in files:
        linted = subprocess.run([php, "-n", "-l", path], capture_output=True, text=True)
        assert linted.stdout.strip() == f"No syntax errors detected in {path}"


def test_every_language_string_that_the_code_names_exists():
    defined = set(re.findall(r"\$string\['(.+?)'\]", (PLUGIN / "lang/en/quizaccess_sameface.php").read_text()))
    code = "".join(path.read_text() for path in PLUGIN.rglob("*") if path.suffix in {".php", ".mustache"})
    named = set(re.findall(r"(?:'|\{\{#str\}\} )(\w+)'?, '?quizaccess_sameface(?:'[,)]| \{)", code))
    named |= set(re.findall(r"'quizaccess/(sameface:\w+)'", code)) | set(re.findall(r"'(state[a-z]+)'", code))
    assert len(named) > 20
    assert named <= defined


def test_the_zip_has_the_one_folder_that_moodle_expects(tmp_path):
    subprocess.run([sys.executable, PLUGIN.parent / "build.py", tmp_path], check=True)
    with ZipFile(tmp_path / "quizaccess_sameface.zip") as archive:
        assert {name.split("/")[0] for name in archive.namelist()} == {"sameface"}
        assert b"'quizaccess_sameface'" in archive.read("sameface/version.php")
        assert ElementTree.fromstring(archive.read("sameface/db/install.xml")).tag == "XMLDB"


class Tokens:
    def __init__(self, php, client):
        self.php, attempt = php, an_attempt()
        launch = {"issuer": SITE, "client_id": "tool", "deployment": "4", "number": 1, "session_data": SESSION}
        arrival = Arrival(attempt.person_id, "device", gate="shell", lms_session=SESSION, launch=launch)
        self.signed = {
            "start": gate_of(arrival).admit(attempt, arrival)["jwt"],
            "lease": gate_of(arrival).lease(attempt, arrival),
        }
        self.expected = {
            "clientid": "tool",
            "deploymentid": "4",
            "issuer": SITE,
            "subject": attempt.person.subject,
            "resourcelink": attempt.exam.lms_id,
            "attemptnumber": 1,
            "session": SESSION,
        }
        pem = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        published = jwt.PyJWKSet.from_dict(client.get("/lti/keys/").json()).keys
        self.keys = {key.key_id: key.key.public_bytes(*pem).decode() for key in published}

    def claims(self, kind):
        return jwt.decode(self.signed[kind], options={"verify_signature": False})

    def verdict(self, kind, token=None, later=0, **expected):
        """A time if the plugin accepts the token, and otherwise the name of the check that failed."""
        token = self.signed[kind] if token is None else token
        case = {"kind": kind, "token": token, "now": int(time.time()) + later, "expected": self.expected | expected}
        runner = [self.php, Path(__file__).with_name("check_tokens.php")]
        given = json.dumps({"keys": self.keys, "cases": [case]})
        return json.loads(subprocess.run(runner, input=given, capture_output=True, text=True, check=True).stdout)[0]


@pytest.fixture
def tokens(php, client, db):
    return Tokens(php, client)


def test_the_plugin_accepts_samefaces_start_message_and_lease_while_they_last(tokens):
    assert tokens.verdict("start") == tokens.claims("start")["iat"]
    assert tokens.verdict("lease") == tokens.claims("lease")["exp"]
    assert tokens.verdict("lease", later=-15) == tokens.claims("lease")["exp"]
    assert tokens.verdict("lease", later=60) == "exp"
    assert tokens.verdict("start", later=600) == "exp"
    assert tokens.verdict("lease", later=-120) == "iat"


@pytest.mark.parametrize("kind", ["start", "lease"])
def test_a_token_is_good_for_one_site_student_quiz_attempt_and_login(tokens, kind):
    assert tokens.verdict(kind, clientid="other") == "iss"
    assert tokens.verdict(kind, issuer="https://other.example.org") == "aud"
    assert tokens.verdict(kind, subject="other") == "sub"
    assert tokens.verdict(kind, resourcelink="other") == "resource_link"
    assert tokens.verdict(kind, attemptnumber=2) == "attempt_number"
    assert tokens.verdict(kind, session="b" * 64).startswith("session")


def test_one_kind_of_token_does_not_pass_for_the_other(tokens):
    assert tokens.verdict("lease", tokens.signed["start"]) == "message_type"
    assert tokens.verdict("start", tokens.signed["lease"]) == "message_type"
    assert tokens.verdict("start", deploymentid="5") == "deployment_id"


def test_forgeries_are_refused(tokens):
    def encoded(part):
        return (
            base64.urlsafe_b64encode(part if isinstance(part, bytes) else json.dumps(part).encode())
            .decode()
            .rstrip("=")
        )

    claims, kid = tokens.claims("lease"), tool_signer().kid
    header, _, signature = tokens.signed["lease"].split(".")
    symmetric = f"{encoded({'alg': 'HS256', 'kid': kid})}.{encoded(claims)}"
    forgeries = [
        f"{header}.{encoded(claims | {'exp': claims['exp'] + 3600})}.{signature}",
        f"{encoded({'alg': 'none', 'kid': kid})}.{encoded(claims)}.",
        f"{symmetric}.{encoded(hmac.digest(tokens.keys[kid].encode(), symmetric.encode(), hashlib.sha256))}",
        f"{encoded({'kid': [kid]})}.{encoded(claims)}.{signature}",
        f"{encoded('kid')}.{encoded(claims)}.{signature}",
        Signer(kid, Signer.generate().private_pem).sign(claims),
    ]
    assert [tokens.verdict("lease", token) for token in forgeries] == ["signature"] * len(forgeries)
    assert tokens.verdict("lease", "x" * 20_000 + "..") == "format"


def test_a_signed_token_that_lacks_any_claim_is_refused(tokens):
    claims, signer = tokens.claims("lease"), tool_signer()
    key = serialization.load_pem_private_key(signer.private_pem, None)
    assert {"exp", "session", names.RESOURCE_LINK} < claims.keys()
    for name in claims:
        token = jwt.encode({k: v for k, v in claims.items() if k != name}, key, "RS256", {"kid": signer.kid})
        assert isinstance(tokens.verdict("lease", token), str), name


def test_rubbish_is_refused_without_a_php_warning(tokens):
    @settings(max_examples=25)
    @given(st.lists(st.text(max_size=30), min_size=2, max_size=4).map(".".join))
    def check(token):
        assert tokens.verdict("lease", token) in {"format", "signature"}

    check()
