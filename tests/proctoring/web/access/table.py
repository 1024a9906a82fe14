"""The format of the table, and its callers. Whoever a row does not allow must be refused."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

from tests.proctoring.web.access import rows

ANONYMOUS = frozenset({"anonymous"})
STUDENT = frozenset({"student"})
"""Whose attempt and enrolment the world holds."""
CLASSMATE = frozenset({"classmate"})
ACTING = frozenset({"somebody logged in as the student"})
ASSISTANT = frozenset({"assistant"})
INSTRUCTOR = frozenset({"instructor"})
FACES = frozenset({"instructor who may see faces"})
INVIGILATOR = frozenset({"invigilator"})
COURSE_OFFICER = frozenset({"officer of the course"})
PLATFORM_OFFICER = frozenset({"officer of the platform"})
ADMINISTRATOR = frozenset({"administrator"})
OTHER_STUDENTS = frozenset({"student of another course", "student of another platform"})
OTHER_INSTRUCTORS = frozenset({"instructor of another course", "instructor of another platform"})
OTHER_INVIGILATORS = frozenset({"invigilator of another course", "invigilator of another platform"})
OTHER_COURSE_OFFICER = frozenset({"officer of another course"})
OTHER_PLATFORM_OFFICER = frozenset({"officer of another platform"})

OFFICERS = COURSE_OFFICER | PLATFORM_OFFICER
OTHER_OFFICERS = OTHER_COURSE_OFFICER | OTHER_PLATFORM_OFFICER
OUTSIDERS = OTHER_STUDENTS | OTHER_INSTRUCTORS | OTHER_INVIGILATORS | OTHER_OFFICERS

# Who has each right in the world's course
DECIDE = OFFICERS
SEE_FACES = OFFICERS | FACES
CHANGE_SETTINGS = SEE_FACES | INSTRUCTOR
SEE_RESULTS = CHANGE_SETTINGS | ASSISTANT
ADMIT = SEE_RESULTS | INVIGILATOR

LAUNCHED = STUDENT | CLASSMATE | ACTING | ADMIT | OUTSIDERS
EVERYONE = LAUNCHED | ANONYMOUS | ADMINISTRATOR


@dataclass(frozen=True)
class Row:
    """A route may have several rows, such as a GET and a POST. Each call is rolled back."""

    route: str
    """The URL's name, with its namespace."""
    allowed: frozenset
    args: Callable = lambda world: []
    """The URL's arguments. It runs before each call, and may add rows to the database."""
    post: Callable | dict | None = None
    """The form to post, or a function of the world that gives it. None for a GET."""
    status: int | None = None
    """What the allowed get, where that is not a 2xx or 3xx."""
    call: Callable | None = None
    """Given (world, client, url), makes the request itself, as with a token or a query."""


@dataclass(frozen=True)
class Socket:
    """The allowed get a message. Anybody else's socket is closed first."""

    route: str
    """As written in `socket_patterns`."""
    allowed: frozenset
    path: Callable
    hello: Callable | None = None
    """Given (world, client), the first JSON message to send."""


def tables():
    names = [module.name for module in pkgutil.iter_modules(rows.__path__)]
    return {name: importlib.import_module(f"{rows.__name__}.{name}").ROWS for name in names}
