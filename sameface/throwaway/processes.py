import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

START_SECONDS = 180


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


@dataclass
class ServerProcess:
    """A program that can be stopped, killed and started again. Its output goes to `log`."""

    command: Sequence[str | Path]
    log: Path
    is_ready: Callable[["ServerProcess"], bool]
    env: Mapping[str, str] | None = None
    user: str | None = None
    stop_signal: int = signal.SIGTERM
    _child: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _logged_before: int = field(default=0, init=False)

    @property
    def pid(self) -> int:
        assert self._child
        return self._child.pid

    @property
    def output(self) -> str:
        """Since the latest start."""
        return self.log.read_bytes()[self._logged_before :].decode(errors="replace")

    def start(self, wait: bool = True) -> None:
        with self.log.open("ab") as log:
            self._logged_before = log.tell()
            self._child = subprocess.Popen(
                self.command, stdout=log, stderr=log, env=self.env, user=self.user, cwd=self.log.parent, process_group=0
            )
        if wait:
            self.wait_until_ready()

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.is_ready(self):
            if self._child is None or self._child.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{self.log.stem} did not start:\n{self.output[-3000:]}")
            time.sleep(0.1)

    def stop(self) -> None:
        if self._child:
            self._child.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(15)
        self.kill()

    def kill(self) -> None:
        if self._child:
            with suppress(ProcessLookupError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            self._child = None


def says(text: str) -> Callable[[ServerProcess], bool]:
    return lambda process: text in process.output


def listens(port: int) -> Callable[..., bool]:
    def is_listening(*args: object) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    return is_listening
