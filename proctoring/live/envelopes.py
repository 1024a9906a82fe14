"""Seals the questions that web processes ask of workers, and the answers."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

import msgpack

from proctoring.vault.sealing import seal, unseal
from proctoring.workflows.notifications import send_to_channel


def pack(value: Any) -> bytes:
    """Sealed, so that Redis never holds a frame or a template in the clear."""
    return seal(msgpack.packb(value))


def unpack(envelope: bytes) -> Any:
    return msgpack.unpackb(unseal(envelope))


def answering(work: Callable[[Any, float], Any]) -> Callable[[bytes], None]:
    """Turns a function of a question and its deadline into the task that a `TaskClient` asks."""

    @wraps(work, assigned=("__module__", "__name__", "__doc__"))
    def task(envelope: bytes) -> None:
        channel, number, deadline, question = unpack(envelope)
        if time.time() < deadline:
            answer = None
            try:
                answer = work(question, deadline)
            finally:
                # Answering after a failure too saves the students the wait for the deadline.
                send_to_channel(channel, {"type": "answer", "number": number, "body": pack(answer)})

    del task.__wrapped__  # or Celery would check calls against the signature of `work`
    return task
