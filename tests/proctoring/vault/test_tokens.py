import base64

import pytest

from proctoring.vault.sealing import seal
from proctoring.vault.tokens import digest_of, open_token, seal_token


def test_a_token_opens_only_for_its_own_purpose():
    token = seal_token("socket 12", "a key")
    assert open_token("socket 12", token) == "a key"
    assert open_token("socket 1", token) is open_token("hand-over", token) is None


@pytest.mark.parametrize("token", ["", "é", "abc", "abcd"])
def test_anything_else_is_no_token(token):
    assert open_token("hand-over", token) is None


def test_a_sealed_value_that_is_not_text_is_no_token():
    assert open_token("hand-over", base64.urlsafe_b64encode(seal(b"\xff\xd8")).decode()) is None


@pytest.mark.parametrize(
    ("purpose", "plain", "content"),
    [("socket None", b"socket None abc123", "abc123"), ("hand-over", b'hand-over ["s", {}]', '["s", {}]')],
)
def test_tokens_that_version_0_1_0_issued_still_open(purpose, plain, content):
    assert open_token(purpose, base64.urlsafe_b64encode(seal(plain)).decode()) == content


def test_stored_digests_are_plain_sha256():
    assert digest_of("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
