"""Asks the LMS who is in a course. Settings name the function that does it, since this package knows no LMS."""

from enum import StrEnum, auto

from django.conf import settings
from django.utils.module_loading import import_string

from proctoring.people.models import Course


class ClassList(StrEnum):
    WHOLE = auto()
    STALE = auto()
    """The LMS did not send it when last asked."""
    NOT_SHARED = auto()


def update_class_list(course: Course) -> ClassList:
    """Brings the course's memberships up to date, unless that was tried lately."""
    state: ClassList = import_string(settings.SAMEFACE_CLASS_LIST)(course)
    return state
