"""PostgreSQL and Redis, from the programs that are installed here."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sameface.throwaway.processes import ServerProcess, free_port, says


class NotInstalled(Exception):
    pass


@dataclass(frozen=True)
class Databases:
    postgres: ServerProcess
    redis: ServerProcess
    database_url: str
    redis_url: str
    folder: Path

    @property
    def env(self) -> dict[str, str]:
        return {"SAMEFACE_DATABASE_URL": self.database_url, "SAMEFACE_REDIS_URL": self.redis_url}


def find_program(name: str) -> str:
    """Debian keeps PostgreSQL's server programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([*map(str, debian), *os.get_exec_path()]))
    if found is None:
        raise NotInstalled(f"{name} is not installed. On Debian: apt-get install postgresql redis-server")
    return found


@contextmanager
def databases() -> Iterator[Databases]:
    initdb, postgres, redis = map(find_program, ("initdb", "postgres", "redis-server"))
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
    password, ports = secrets.token_hex(16), [str(free_port()), str(free_port())]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sameface-databases-")))
        (folder / "password").write_text(password)
        if user:
            shutil.chown(folder, user)
        setup = ["-U", "sameface", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, "-D", "data", *setup], cwd=folder, user=user, check=True, capture_output=True)
        running = Databases(
            ServerProcess(
                [postgres, "-D", "data", "-h", "127.0.0.1", "-p", ports[0], "-k", ""],
                folder / "postgres.log",
                says("ready to accept connections"),
                user=user,
                stop_signal=signal.SIGINT,
            ),
            ServerProcess(
                [redis, "--bind", "127.0.0.1", "--port", ports[1], "--requirepass", password, "--save", ""],
                folder / "redis.log",
                says("Ready to accept connections"),
            ),
            f"postgres://sameface:{password}@127.0.0.1:{ports[0]}/postgres",
            f"redis://:{password}@127.0.0.1:{ports[1]}/0",
            folder,
        )
        for server in (running.postgres, running.redis):
            stack.callback(server.stop)
            server.start()
        yield running
