"""Real Sameface processes. `embedded` and `production` are shared by a run's tests, so each test uses its own quiz."""

import json
import tempfile
import textwrap
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from sameface.throwaway.databases import NotInstalled, databases, find_program
from sameface.throwaway.site import ThrowawaySite
from tests import needs


def needs_databases():
    try:
        for name in ("initdb", "redis-server"):
            find_program(name)
    except NotInstalled:
        needs.missing("PostgreSQL and Redis")


class Server(ThrowawaySite):
    """Sameface at `url`, and the practice LMS at `lms_url`, which is another site to a browser."""

    lms_url = None

    def ask(self, code):
        """Runs Python in the server's settings, with every model imported. Returns what it leaves in `answer`."""
        script = f"answer = None\n{textwrap.dedent(code)}\nimport json; print(); print(json.dumps(answer, default=str))"
        return json.loads(self.run("shell", "-v0", "-c", script).splitlines()[-1])

    def logs(self):
        return "".join(process.log.read_text() for process in self.processes if process.log.exists())


@cache
def migrated_database():
    """Migrating takes as long as all the rest of a server's start."""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), {}) as server:
        server.run("migrate")
        return (server.folder / "sameface.sqlite3").read_bytes()


@contextmanager
def embedded_server(folder, samples=False, **env):
    """`server.processes[0]` can be stopped and started again."""
    with Server(folder, {"SAMEFACE_MODELS": str(needs.model_folder()), **env}) as server:
        server.lms_url = server.env["SAMEFACE_PRACTICE_URL"] = f"http://127.0.0.1:{server.port}"
        (folder / "sameface.sqlite3").write_bytes(migrated_database())
        server.web("demo", *([] if samples else ["--no-samples"])).start()
        yield server


@contextmanager
def production_server(folder, **env):
    """PostgreSQL, Redis, a web process and a worker. The practice LMS is a process of its own, as a real LMS is."""
    needs_databases()
    models = {"SAMEFACE_MODELS": str(needs.model_folder())}
    with (
        databases() as running,
        Server(folder / "tool", running.env | models | env) as server,
        ThrowawaySite(folder / "lms", models | {"SAMEFACE_URL": server.url}) as lms,
    ):
        server.databases = running
        server.lms_url = lms.env["SAMEFACE_PRACTICE_URL"] = f"http://127.0.0.1:{lms.port}"
        (lms.folder / "sameface.sqlite3").write_bytes(migrated_database())
        lms.web("demo", "--no-samples").start(wait=False)
        server.ask(f"""
            from django.core.management import call_command
            from sameface.demo.install import register_practice_lms
            call_command("migrate")
            register_practice_lms({server.lms_url!r})
        """)
        for process in (server.web(), server.worker()):
            process.start(wait=False)
        for process in server.processes + lms.processes:
            process.wait_until_ready()
        yield server


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    with embedded_server(tmp_path_factory.mktemp("embedded")) as server:
        yield server


@pytest.fixture(scope="session")
def production(tmp_path_factory):
    with production_server(tmp_path_factory.mktemp("production")) as server:
        yield server
