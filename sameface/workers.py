"""Runs Celery workers. Each kind of job has a process of its own, so that one that hangs delays no other."""

import gc
import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import connections

from proctoring.enrolment.engine import current_engine
from sameface.celery import app
from sameface.health.pulse import keep_a_pulse
from sameface.startup import refuse_to_start_if_unready


def work(queues: Sequence[str]) -> None:
    """`jobs` stands for every job queue. The processes end together, so that a service manager restarts them all."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    refuse_to_start_if_unready()
    app.loader.import_default_modules()  # before forking, so that all share them
    connections.close_all()
    gc.freeze()  # or each child's collector would touch, and so copy, what they share
    apart = [queue for queue in settings.SAMEFACE_JOB_QUEUES if queue != "jobs"] if "jobs" in queues else []
    fork = multiprocessing.get_context("fork")
    children = [fork.Process(target=_work_as_child, args=[queue], daemon=True) for queue in apart]
    for child in children:
        child.start()
    stopped = _stop_with(children)
    keep_a_pulse()
    current_engine()  # now, and not while the first student waits
    try:
        _consume([queue for queue in queues if queue not in apart])
    finally:
        if stopped.is_set() and any(child.exitcode for child in children):
            raise SystemExit("One of this worker's processes failed.")


def _work_as_child(queue: str) -> None:
    _stop_with(list(filter(None, [multiprocessing.parent_process()])))
    _consume([queue])


def _stop_with(others: Sequence[BaseProcess]) -> threading.Event:
    def watch() -> None:
        wait([other.sentinel for other in others])
        stopped.set()
        os.kill(os.getpid(), signal.SIGTERM)

    stopped = threading.Event()
    if others:
        threading.Thread(target=watch, daemon=True).start()
    return stopped


def _consume(queues: Sequence[str]) -> None:
    # In one process, a batch is not copied to a child. Workers need not know of each other.
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    name = f"{os.getpid()}@{socket.gethostname()}"
    app.worker_main(["--quiet", "worker", "--pool=solo", f"--queues={','.join(queues)}", f"--hostname={name}", *quiet])
