"""What a browser may say, how often, and the codes with which its socket is closed."""

import json
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

LONGEST_TEXT = 2000

FIELDS: dict[str, dict[str, type]] = {
    "hello": {"token": str},
    "consent": {"given": bool, "notice": int},
    "begin": {"flash": bool},
    "no_camera": {},
    "go_on": {"without_camera": bool},
    "lease": {},
    "camera": {"name": str},
    "second_look_shown": {},
}


class Close(IntEnum):
    BAD_MESSAGE = 4400
    BAD_TOKEN = 4401
    NO_HELLO = 4408
    REPLACED = 4409
    FLOOD = 4429
    TOO_MANY = 4430
    OUR_FAILURE = 4500


class BadMessage(ValueError):
    pass


def parse(text: str) -> tuple[str, dict[str, Any]]:
    """A message's type, and exactly the fields that it takes."""
    if len(text) > LONGEST_TEXT:
        raise BadMessage(f"A message may have {LONGEST_TEXT} characters at most.")
    try:
        message = json.loads(text)
        fields = {name: message[name] for name in FIELDS[message["type"]]}
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise BadMessage("That is not a known message with all of its fields.") from error
    if any(type(fields[name]) is not kind for name, kind in FIELDS[message["type"]].items()):
        raise BadMessage("A field has the wrong type.")
    return message["type"], fields


@dataclass
class Rate:
    """A token bucket."""

    per_second: float
    burst: float
    spent: float = 0
    at: float = 0

    def allows(self, now: float) -> bool:
        self.spent, self.at = max(0, self.spent - max(0, now - self.at) * self.per_second), now
        if self.spent + 1 > self.burst:
            return False
        self.spent += 1
        return True
