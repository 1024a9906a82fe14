"""Sameface's own processes, with their own data folder and secrets."""

import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from proctoring.vault.keys import new_key
from sameface.throwaway.processes import ServerProcess, free_port, listens

SAMEFACE = [sys.executable, "-m", "sameface"]


class ThrowawaySite:
    """Embedded, unless `env` names a database. As a context manager, it stops every process that it made."""

    def __init__(self, folder: Path, env: Mapping[str, str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.port = folder, free_port()
        self.processes: list[ServerProcess] = []
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SAMEFACE_", "DJANGO_"))}
        self.env = inherited | {
            "PYTHONPATH": str(Path(__file__).resolve().parents[2]),
            "SAMEFACE_HOME": str(folder),
            "SAMEFACE_URL": f"http://localhost:{self.port}",
            "SAMEFACE_SECRET_KEY": secrets.token_urlsafe(50),
            "SAMEFACE_KEYS": new_key(),
            "SAMEFACE_PRIVATE_HOSTS": "localhost,127.0.0.1",
            **env,
        }

    @property
    def url(self) -> str:
        return self.env["SAMEFACE_URL"]

    def __enter__(self) -> "ThrowawaySite":
        return self

    def __exit__(self, *error: object) -> None:
        for process in reversed(self.processes):
            process.stop()

    def run(self, *arguments: str) -> str:
        """A `sameface` command's output."""
        done = subprocess.run([*SAMEFACE, *arguments], env=self.env, cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"sameface {arguments[0]} failed:\n{done.stderr[-3000:]}")
        return done.stdout

    def web(self, *arguments: str, port: int | None = None) -> ServerProcess:
        """Not yet started. The command is `serve` unless `arguments` name another."""
        port = port or self.port
        return self._add("web", [*SAMEFACE, *(arguments or ["serve"]), "--port", str(port)], listens(port))

    def worker(self, *arguments: str) -> ServerProcess:
        ready = f"{socket.gethostname()} ready."
        return self._add("worker", [*SAMEFACE, "work", *arguments], lambda it: f"{it.pid}@{ready}" in it.output)

    def beat(self) -> ServerProcess:
        return self._add(
            "beat", [*SAMEFACE, "beat"], lambda process: any(set(self.folder.glob("beat*")) - {process.log})
        )

    def _add(self, name: str, command: list[str], is_ready: Callable[[ServerProcess], bool]) -> ServerProcess:
        self.processes.append(
            ServerProcess(command, self.folder / f"{name}-{len(self.processes)}.log", is_ready, self.env)
        )
        return self.processes[-1]
