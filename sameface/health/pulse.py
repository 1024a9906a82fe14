"""A worker and the scheduler have no port to probe. While they work, they touch the file in SAMEFACE_PULSE_FILE."""

import os
from pathlib import Path
from typing import Any

from celery import bootsteps, signals

from sameface.celery import app

PULSE_SECONDS = 10


def keep_a_pulse() -> None:
    if os.environ.get("SAMEFACE_PULSE_FILE"):
        app.steps["consumer"].add(WhileConsuming)
        signals.beat_init.connect(_pulse_with_each_job)


def _pulse(**kwargs: Any) -> None:
    Path(os.environ["SAMEFACE_PULSE_FILE"]).touch()


def _pulse_with_each_job(**kwargs: Any) -> None:
    _pulse()
    signals.after_task_publish.connect(_pulse)


class WhileConsuming(bootsteps.StartStopStep):
    """The timer runs between tasks, so the pulse stops when a task hangs, and when Redis is lost."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    timer: Any = None

    def start(self, parent: Any) -> None:
        _pulse()
        self.timer = parent.timer.call_repeatedly(PULSE_SECONDS, _pulse)

    def stop(self, parent: Any) -> None:
        if self.timer:
            self.timer.cancel()
