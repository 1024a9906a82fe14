import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.kit.servers import Server
from tests.stored_data.make import VERSIONS


def upgraded(version, folder, changes=""):
    shutil.copytree(version / "evidence", folder / "evidence")
    shutil.copy(version / "test-keys.json", folder / "secrets.json")
    with closing(sqlite3.connect(folder / "sameface.sqlite3")) as database:
        database.executescript((version / "database.sql").read_text() + changes)
    server = Server(folder, {})
    server.run("migrate")
    return server


def test_there_is_a_fixture():
    assert any(VERSIONS.iterdir())


@pytest.mark.parametrize("version", sorted(VERSIONS.glob("*")), ids=lambda path: path.name)
def test_what_a_version_stored_migrates_and_reads_the_same(version, tmp_path):
    read = upgraded(version, tmp_path).ask("""
        from tests.stored_data.contents import read
        answer = read()
    """)
    assert read == json.loads((version / "expected.json").read_text())
    assert read["opened"] > 0
    assert read["faults"] == []


CLEAR = "a119647d93934f898a2e788e74021605"
"""The id of 0.1.0's clear attempt, whose one sitting lasts from 07:04:54 to 07:06:34."""
SECOND_SITTING = f"""
    UPDATE attempts_sitting SET closed_at = '2027-01-02 07:05:50', closure = 'withdrawn' WHERE id = 1;
    INSERT INTO attempts_sitting VALUES
        (9, 'BASIS', 1, 'other', '', 0, '2027-01-02 07:05:50', NULL, '2027-01-02 07:06:34', 'ended', '{CLEAR}', 0);
"""
TWO_FACES = f"""
    UPDATE enrolment_enrolment SET created_at = '2027-01-02 07:00:00' WHERE id = 1;
    UPDATE enrolment_enrolment SET created_at = '2027-01-02 07:05:40', person_id = 2, current = 0 WHERE id = 2;
    UPDATE attempts_attempt SET enrolment_id = 2 WHERE id = '{CLEAR}';
"""
VOUCHED = (
    f"UPDATE attempts_attempt SET result = 'confirmed', vouched_by_id = 1, vouched_at = 'AT' WHERE id = '{CLEAR}';"
)
UPHELD = f"""
    INSERT INTO review_case (attempt_id, state, changed_at, closed_at, revision, weighed)
        VALUES ('{CLEAR}', 'upheld', '2027-01-02 08:00:00', '2027-01-02 08:00:00', 1, '[]');
    INSERT INTO review_decision (at, kind, reason, case_id) VALUES ('2027-01-02 08:00:00', 'upheld', '', '{CLEAR}');
"""
DECLINED = "UPDATE attempts_sitting SET basis = 'declined', watched = 0 WHERE id = 1;"
ADMITTED = SECOND_SITTING.replace("BASIS", "staff") + VOUCHED


@pytest.mark.parametrize(
    ("stored", "derived"),
    [
        (SECOND_SITTING.replace("BASIS", "checked"), ["clear", "", ""]),
        (SECOND_SITTING.replace("BASIS", "checked") + TWO_FACES, ["incomplete", "two_enrolments", "clear"]),
        (ADMITTED.replace("'AT'", "'2027-01-02 07:05:49'"), ["confirmed", "", ""]),
        (ADMITTED.replace("'AT'", "'2027-01-02 07:00:00'"), ["incomplete", "staff", "confirmed"]),
        (SECOND_SITTING.replace("BASIS", "checked") + TWO_FACES + UPHELD, ["incomplete", "two_enrolments", "clear"]),
        (DECLINED + UPHELD + VOUCHED.replace("'AT'", "'2027-01-02 09:00:00'"), ["incomplete", "declined", "confirmed"]),
    ],
    ids=[
        "one face",
        "two faces",
        "admitted while waiting",
        "admitted minutes earlier",
        "upheld",
        "confirmed once upheld",
    ],
)
def test_a_result_that_0_1_0_got_wrong_is_derived_again_and_says_so(stored, derived, tmp_path):
    *result, qualification, decisions = upgraded(VERSIONS / "0.1.0", tmp_path, stored).ask(f"""
        from proctoring.workflows.sittings import sweep_attempts
        sweep_attempts()
        attempt = Attempt.objects.get(pk="{CLEAR}")
        decisions = [*Decision.objects.values_list("kind", flat=True)]
        answer = [attempt.result, attempt.cause, attempt.corrected_from, attempt.qualification, decisions]
    """)
    assert (result, decisions) == (derived, ["cleared", "referred", *["upheld"] * (UPHELD in stored)])
    assert ("until an upgrade of Sameface corrected it" in qualification) == bool(derived[-1])


def test_an_administrators_second_factor_and_a_session_outlive_the_upgrade_and_are_no_longer_in_the_clear(tmp_path):
    key, cookie = "ab" * 20, "s" * 32
    stored = f"""
        INSERT INTO auth_user (id, password, is_superuser, username, first_name, last_name, email, is_staff, is_active,
            date_joined) VALUES (9, '', 0, 'kept', '', '', '', 1, 1, '2027-01-01');
        INSERT INTO otp_totp_totpdevice (name, confirmed, key, step, t0, digits, tolerance, drift, last_t, user_id,
            throttling_failure_count) VALUES ('authenticator', 1, '{key}', 30, 0, 6, 1, 0, -1, 9, 0);
        INSERT INTO django_session VALUES ('{cookie}', '', '2999-01-01');
    """
    assert upgraded(VERSIONS / "0.1.0", tmp_path, stored).ask(f"""
        from django_otp.oath import totp
        from proctoring.vault.sessions import SessionStore
        code = totp(bytes.fromhex("{key}"))
        answer = Authenticator.objects.get(user=9, confirmed=True).verify_token(code), SessionStore().exists("{cookie}")
    """) == [True, True]
    with closing(sqlite3.connect(tmp_path / "sameface.sqlite3")) as database:
        dump = "".join(database.iterdump()).lower()
    assert key not in dump
    assert cookie not in dump


@pytest.mark.parametrize("version", sorted(VERSIONS.glob("*")), ids=lambda path: path.name)
def test_a_consent_stands_with_its_words_even_if_settings_are_then_saved_in_spanish(version, tmp_path):
    before, after, shown, spanish = upgraded(version, tmp_path).ask("""
        from proctoring.enrolment.consent import consenting
        from proctoring.languages.readers import Reader
        from proctoring.workflows.consent import republish, wording_of
        platforms = Platform.objects.exclude(notices=None)
        standing = lambda: [Notice.objects.count(), *(consenting(each).count() for each in platforms)]
        before = standing()
        with Reader.of(["es"]).reading():
            spanish = [wording_of(republish(each)).text for each in platforms]
        given = Consent.objects.filter(answer="given").exclude(wording__language="es")
        answer = [before, standing(), [*given.values_list("wording__text", "notice__text")], spanish]
    """)
    assert before == after
    assert sum(after[1:]) > 0
    assert all(seen == published for seen, published in shown)
    assert all("Sus datos" in text for text in spanish)
