import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.kit.servers import Server
from tests.stored_data.make import VERSIONS


def test_there_is_a_fixture():
    assert any(VERSIONS.iterdir())


@pytest.mark.parametrize("version", sorted(VERSIONS.glob("*")), ids=lambda path: path.name)
def test_what_a_version_stored_migrates_and_reads_the_same(version, tmp_path):
    shutil.copytree(version / "evidence", tmp_path / "evidence")
    shutil.copy(version / "test-keys.json", tmp_path / "secrets.json")
    with closing(sqlite3.connect(tmp_path / "sameface.sqlite3")) as database:
        database.executescript((version / "database.sql").read_text())
    read = Server(tmp_path, {}).ask("""
        from django.core.management import call_command
        call_command("migrate")
        from tests.stored_data.contents import read
        answer = read()
    """)
    assert read == json.loads((version / "expected.json").read_text())
    assert read["opened"] > 0
    assert read["faults"] == []
