"""What switching and reconciling need of an LMS."""

from collections.abc import Set
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol


@dataclass(frozen=True)
class ListedQuiz:
    id: int
    key: str
    """The exam's `lms_id`."""
    title: str
    code: str
    instructions: str
    published: bool
    time_limit: timedelta | None = None
    locks_at: datetime | None = None


@dataclass(frozen=True)
class ListedAttempt:
    """Its times are on our clock."""

    user_id: int
    number: int
    started_at: datetime | None
    ended_at: datetime | None
    timed_out: bool = False
    submission_id: int = 0

    @property
    def lms_id(self) -> str:
        return f"{self.submission_id}.{self.number}"


@dataclass(frozen=True)
class Listing:
    attempts: list[ListedAttempt]
    as_of: datetime


class QuizSource(Protocol):
    """One course's quizzes. Any of these may raise the LMS's own error, which passes through."""

    def quiz(self, quiz_id: int) -> ListedQuiz: ...

    def change(self, quiz_id: int, code: str, instructions: str) -> None: ...

    def under_way(self, quiz_id: int) -> list[ListedAttempt]:
        """The attempts that have not ended, as far as the LMS tells."""

    def earlier(self, quiz_id: int, later: ListedAttempt) -> ListedAttempt:
        """The student's attempt before this one, which a listing left out."""

    def persons(self, wanted: Set[int], newest: datetime) -> dict[int, int]:
        """Persons' ids by the LMS's. `newest` is the last time at which a wanted user is known to have been active."""
