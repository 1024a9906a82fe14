"""One JSON object a line, with nothing in it that names a person or opens a door."""

import json
import logging
import re
import traceback
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import redis
from django.core.exceptions import ImproperlyConfigured
from django.db import InterfaceError, OperationalError
from django.db.models import Model

from proctoring.vault.sealing import WrongKey

ABOUT_MACHINES = (OSError, OperationalError, InterfaceError, ImproperlyConfigured, WrongKey, redis.ConnectionError)
"""The text of any other exception may quote a value, as a broken constraint quotes its row, and is left out."""
LONGEST_MESSAGE = 2000

_URL = re.compile(r"(://)(?:[^/\s]*@)?([^/?#\s'\"]*)[^\s'\"]*")
_PATH_OF_A_REQUEST = re.compile(r"(url: )\S+")
_EMAIL = re.compile(r"\S{1,64}@[\w-]+(?:\.[\w-]+)+")
_LONG_WORD = re.compile(r"[\w-]{32,}")
_SNAKE_CASE = re.compile(r"_?[a-z0-9]{1,12}(?:_[a-z0-9]{1,12})+")


def scrub(text: str) -> str:
    """Of a URL, only the origin stays."""
    text = _PATH_OF_A_REQUEST.sub(r"\1[path]", _URL.sub(r"\1\2", text[:LONGEST_MESSAGE]))
    text = _EMAIL.sub("[email]", text)
    return _LONG_WORD.sub(lambda word: word[0] if _SNAKE_CASE.fullmatch(word[0]) else "[token]", text)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": scrub(_message(record)),
        }
        if status := getattr(record, "status_code", None):
            line["status"] = status
        if record.exc_info and (error := record.exc_info[1]):
            line["traceback"] = _traceback(error)
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    if isinstance(record.args, Mapping):
        # Celery passes a task's exception as text. The traceback tells as much of it as may be told.
        return str(record.msg) % {**record.args, "exc": "see the traceback"}
    args = [_impersonal(arg) for arg in record.args or ()]
    if args and hasattr(request := getattr(record, "request", None), "resolver_match"):
        # Django ends the message with the path, which may be a secret. The route's pattern is not.
        match = getattr(request, "resolver_match", None)
        args[-1] = f"/{match.route}" if match else "[path]"
    return str(record.msg) % tuple(args) if args else str(_impersonal(record.msg))


def _impersonal(value: object) -> object:
    if isinstance(value, Model):
        return f"{value._meta.model_name} {value.pk}"
    if isinstance(value, BaseException):
        return type(value).__name__ + (f": {scrub(str(value))}" if isinstance(value, ABOUT_MACHINES) else "")
    return value


def _traceback(error: BaseException, depth: int = 5) -> str:
    cause = error.__cause__ or error.__context__
    before = f"{_traceback(cause, depth - 1)}\n" if cause and depth else ""
    places = [f"  {at.filename}:{at.lineno} in {at.name}\n" for at in traceback.extract_tb(error.__traceback__)]
    return f"{before}Traceback (most recent call last):\n{''.join(places)}{_impersonal(error)}"
