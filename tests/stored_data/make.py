"""Writes a fixture of what this version stores: `python -m tests.stored_data.make NAME`.

A released version's fixture is never written again, since it stands for the installs that later versions must open.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.kit.servers import Server

VERSIONS = Path(__file__).with_name("versions")


def make(name):
    target = VERSIONS / name
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), {}) as server:
        server.run("migrate")
        expected = server.ask("from tests.stored_data.contents import fill, read; fill(); answer = read()")
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(server.folder / "evidence", target / "evidence")
        shutil.copy(server.folder / "secrets.json", target / "test-keys.json")
        with closing(sqlite3.connect(server.folder / "sameface.sqlite3")) as database:
            (target / "database.sql").write_text("\n".join(database.iterdump()) + "\n")
    (target / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")


if __name__ == "__main__":
    make(*sys.argv[1:])
