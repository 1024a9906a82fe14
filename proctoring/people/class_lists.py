"""Asks the LMS who is in a course."""

from enum import StrEnum, auto

from proctoring.people.adapters import adapter_named
from proctoring.people.models import Course


class ClassList(StrEnum):
    WHOLE = auto()
    STALE = auto()
    """The LMS did not send it when last asked."""
    AWAITED = auto()
    NOT_SHARED = auto()


def update_class_list(course: Course) -> ClassList:
    """Brings the course's memberships up to date, unless that was tried lately."""
    state: ClassList = adapter_named().update_class_list(course)
    return state
