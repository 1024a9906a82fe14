"""Erasure, retention, rotation and a restore, on PostgreSQL and Redis, judged by searching what they store."""

import base64
import json
import shutil
import subprocess
import time

import psycopg2
import pytest
import redis

from lti.signing import key_set
from proctoring.vault.keys import new_key
from proctoring.vault.sealing import unseal
from sameface.loadtest.platform import LoadPlatform
from sameface.throwaway.databases import NotInstalled, databases, find_program
from tests import needs
from tests.kit.servers import Server
from tests.proctoring.live.test_socket import line_to, poser

pytestmark = pytest.mark.xdist_group("privacy")

PRELUDE = """
from django.core.management import call_command
from proctoring.workflows.retention import apply_retention
from tests.stored_data.lives import *
exam, officer = Exam.objects.filter(title="Theirs").first(), Person.objects.filter(name="Officer").first()
"""
PSEUDONYMOUS = {"audit_entry", "privacy_request"}
CLOCKS = {"attempts_heartbeat", "attempts_outage", "privacy_jobrun"}


def ask(server, *lines):
    return server.ask("\n".join([PRELUDE, *lines]))


@pytest.fixture(scope="module")
def platform():
    return LoadPlatform("")


@pytest.fixture(scope="module")
def server(tmp_path_factory, platform):
    """Knows one student, who stays untouched throughout."""
    try:
        for name in ("initdb", "pg_dump", "redis-server"):
            find_program(name)
    except NotInstalled:
        needs.missing("PostgreSQL and Redis")
    models = {"SAMEFACE_MODELS": str(needs.model_folder())}
    with databases() as running, Server(tmp_path_factory.mktemp("privacy"), running.env | models) as server:
        server.databases, platform.tool_url = running, server.url
        server.ask(f"""
            from django.core.management import call_command
            call_command("migrate")
            from lti.keys import tool_signer
            from proctoring.vault.proofs import verify_keys
            from sameface.loadtest.seeding import register
            from tests.stored_data.lives import *
            course = rows.a_course(register({key_set([platform.signer])!r}))
            Life(rows.an_exam(course, title="Theirs"), "bobmark").does_everything(an_officer(course, name="Officer"))
            tool_signer(), verify_keys()
        """)
        yield server


def run(program, *arguments):
    return subprocess.run([find_program(program), *map(str, arguments)], check=True, capture_output=True).stdout


def dumped_rows(server):
    """Each row of `pg_dump`, as (table, line)."""
    found, table = set(), None
    for line in run("pg_dump", "--data-only", server.env["SAMEFACE_DATABASE_URL"]).decode().splitlines():
        if line.startswith("COPY "):
            table = line.split()[1].removeprefix("public.")
        elif line == "\\.":
            table = None
        elif table and table not in CLOCKS:
            found.add((table, line))
    return found


def stored_files(server):
    store = server.folder / "evidence"
    return {str(path.relative_to(store)): path.read_bytes() for path in store.rglob("*") if path.is_file()}


def readable(server, settings):
    """The dump and the store, with everything sealed in them opened."""
    settings.SAMEFACE_KEYS = server.env["SAMEFACE_KEYS"].split(",")
    lines = [line for _, line in dumped_rows(server)]
    sealed = [bytes.fromhex(cell[3:]) for line in lines for cell in line.split("\t") if cell.startswith("\\\\x")]
    files = [data if name.startswith("receipts/") else unseal(data) for name, data in stored_files(server).items()]
    return b"\n".join([*map(str.encode, lines), *map(unseal, sealed), *files])


def redis_file(server):
    """All that Redis holds, as it would write it to disk."""
    with redis.Redis.from_url(server.databases.redis_url) as client:
        client.config_set("rdbcompression", "no")
        client.save()
    return (server.databases.folder / "dump.rdb").read_bytes()


def test_a_student_who_is_erased_during_a_real_sitting_leaves_nothing_once_it_is_reviewed(server, platform, settings):
    web, worker = server.web(), server.worker()
    for process in (web, worker):
        process.start(wait=False)
    for process in (web, worker):
        process.wait_until_ready()
    platform.launch("somebody who makes the course and the quiz")
    rows_before, files_before = dumped_rows(server), stored_files(server)
    ticket, camera = platform.launch("livemark"), poser()
    with line_to(ticket) as line:
        line.hear("stage")
        line.say("consent", given=True, notice=ticket.notice)
        line.hear("stage")
        # On a busy machine a try can time out, as it can for a student.
        assert any(line.capture(camera)["stage"] == "sitting" for _ in range(3))
        platform.report("started", "livemark")
        line.socket.send(next(camera))
        assert line.hear("status")["judged"]

        # A frame that waits in Redis for a worker is sealed, and the search would see it.
        key_id, frame = server.env["SAMEFACE_KEYS"].split(":")[0].encode(), next(camera)
        worker.kill()
        time.sleep(1)
        line.socket.send(frame)
        with redis.Redis.from_url(server.databases.redis_url) as client:
            queue = client.brpoplpush("frames", "frames", 60)
        assert key_id in json_body(queue)
        assert frame[-64:] not in json_body(queue) + redis_file(server)
        worker.start(wait=False)

        assert json.loads(server.run("erase_person", "livemark", "--yes"))["completed_at"] is None
        assert line.hear("stage")["way_on"] == "declined"
    assert b"livemark" in readable(server, settings)
    platform.report("ended", "livemark")
    ask(
        server,
        "attempt = Attempt.objects.get(person__subject='livemark')",
        "assert attempt.enrolment.portrait and attempt.enrolment.gallery is None",
        "decide(officer, attempt, *(['cleared'] if cases.is_under_review(attempt) else ['opened']))",
        "Case.objects.filter(attempt=attempt, closed_at=None).exists() and decide(officer, attempt, 'cleared')",
        "apply_retention()",
    )
    worker.wait_until_ready()
    with redis.Redis.from_url(server.databases.redis_url) as client:
        deadline = time.monotonic() + 60
        while client.exists("frames", "jobs", "unacked") and time.monotonic() < deadline:
            time.sleep(0.1)
    web.stop()
    worker.stop()

    assert_only_receipts_were_added(server, rows_before, files_before)
    assert b"livemark" not in readable(server, settings) + redis_file(server) + server.logs().encode()
    assert [mark in redis_file(server) for mark in (key_id, b"body", b"JFIF")] == [False] * 3
    assert "JFIF" not in server.logs()


def json_body(message):
    return base64.b64decode(json.loads(message)["body"])


def assert_only_receipts_were_added(server, rows_before, files_before):
    """A launch also dates the registration and touches the course."""
    rows, files = dumped_rows(server), stored_files(server)
    assert {table for table, _ in rows - rows_before} - {"lti_registration"} <= PSEUDONYMOUS
    assert {table for table, _ in rows_before - rows} <= {"lti_registration"}
    assert files_before.items() <= files.items()
    assert all(name.startswith("receipts/") for name in files.keys() - files_before.keys())


def test_erasure_and_retention_leave_only_receipts_and_audit_rows(server, settings):
    rows_before, files_before = dumped_rows(server), stored_files(server)
    ask(
        server,
        "Life(exam, 'adamark').does_everything(officer).is_in_a_room_photo(officer)",
        "with days_later(-800): Life(exam, 'oldmark').does_everything(officer)",
    )
    assert [mark in readable(server, settings) for mark in (b"adamark", b"oldmark")] == [True, True]

    ask(server, "call_command('erase_person', 'S-adamark', '--yes')", "call_command('apply_retention')")

    assert_only_receipts_were_added(server, rows_before, files_before)
    left = readable(server, settings) + redis_file(server)
    assert [mark in left for mark in (b"adamark", b"oldmark", b"bobmark")] == [False, False, True]


def test_a_backup_restores_into_an_empty_install_and_later_erasures_apply_again(server, settings, tmp_path):
    """The steps are those of docs/backups.md."""
    lives = "Life(exam, 'erasedmark').does_everything(officer)", "Life(exam, 'withdrawnmark').sits()"
    backed_up = int(ask(server, *lives, "answer = call_command('verify_vault')").split()[1])
    url = server.env["SAMEFACE_DATABASE_URL"]
    run("pg_dump", "--format=custom", "--file", tmp_path / "sameface.dump", url)
    shutil.copytree(server.folder / "evidence", tmp_path / "evidence")
    receipts = ask(
        server,
        "call_command('erase_person', 'S-erasedmark', '--yes')",
        "call_command('erase_person', 'S-withdrawnmark', '--yes', '--withdraw')",
        "answer = call_command('receipts')",
    )
    (tmp_path / "receipts.json").write_text(receipts)

    connection = psycopg2.connect(url)
    connection.autocommit = True
    connection.cursor().execute("CREATE DATABASE restored")
    connection.close()
    old_key, empty = server.env["SAMEFACE_KEYS"], url.rpartition("/")[0] + "/restored"
    env = {"SAMEFACE_MODELS": server.env["SAMEFACE_MODELS"], "SAMEFACE_DATABASE_URL": empty, "SAMEFACE_KEYS": old_key}
    with Server(tmp_path / "restored", server.databases.env | env) as restored:
        run("pg_restore", "--no-owner", "--exit-on-error", "--dbname", empty, tmp_path / "sameface.dump")
        shutil.copytree(tmp_path / "evidence", restored.folder / "evidence")
        assert b"erasedmark" in readable(restored, settings)
        fresh_key = new_key()
        restored.env["SAMEFACE_KEYS"] = f"{fresh_key},{old_key}"
        said = ask(
            restored,
            "call_command('migrate')",
            f"answer = [call_command('verify_vault'), call_command('apply_receipts', '{tmp_path}/receipts.json')]",
            "answer += [call_command(name) for name in ('apply_retention', 'rotate_keys', 'verify_vault')]",
            "answer += [list(Enrolment.objects.exclude(gallery=None).values_list('person__name', flat=True))]",
        )
        assert said[0] == f"Opened {backed_up} of {backed_up} values and files."
        assert "0 waiting on a hold" in said[1]
        assert said[4] == f"Opened {backed_up - 14} of {backed_up - 14} values and files."
        assert ("Student bobmark" in said[5], "Student withdrawnmark" in said[5]) == (True, False)
        restored.env["SAMEFACE_KEYS"] = fresh_key
        assert [mark in readable(restored, settings) for mark in (b"erasedmark", b"bobmark")] == [False, True]

        restored.env["SAMEFACE_KEYS"] = old_key
        with pytest.raises(RuntimeError, match="No key in SAMEFACE_KEYS opens"):
            restored.web().start()
