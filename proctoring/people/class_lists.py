"""Asks the LMS who is in a course."""

from collections.abc import Collection
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from django.utils import timezone

from proctoring.people.adapters import adapter_named
from proctoring.people.models import Course


class ClassList(StrEnum):
    WHOLE = auto()
    STALE = auto()
    """The LMS did not send it when last asked."""
    AWAITED = auto()
    NOT_SHARED = auto()


class KnownList(NamedTuple):
    state: ClassList
    asked_at: datetime | None

    @property
    def is_fresh(self) -> bool:
        age = timezone.now() - self.asked_at if self.asked_at else timedelta.max
        return self.state is ClassList.WHOLE and age < timedelta(days=1)


def class_lists(course_ids: Collection[int]) -> dict[int, KnownList]:
    """How far each course's memberships can be trusted. It does not ask the LMS."""
    known: dict[int, KnownList] = adapter_named().class_lists(course_ids)
    return known


def update_class_list(course: Course) -> ClassList:
    """Brings the course's memberships up to date, unless that was tried lately."""
    state: ClassList = adapter_named().update_class_list(course)
    return state
