import os
import subprocess
import sys

import psutil

from tests import needs
from tests.kit.servers import needs_databases


def test_a_terminated_load_test_stops_its_servers():
    needs_databases()
    faces = needs.shared_faces() / "nuaa"
    command = [sys.executable, needs.ROOT / "manage.py", "loadtest", f"--faces={faces}", "--students=2"]
    env = os.environ | {"SAMEFACE_MODELS": str(needs.model_folder())}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as running:
        assert any("2 students have launched" in line for line in running.stderr)
        servers = psutil.Process(running.pid).children()
        running.terminate()
    left = [server for server in servers if server.is_running()]
    for server in left:
        server.terminate()
    assert servers
    assert left == []
