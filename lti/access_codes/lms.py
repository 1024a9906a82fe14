"""What switching and reconciling need of an LMS."""

from collections.abc import Mapping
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
    assignment_id: int | None = None
    """Its column in the gradebook, once it has one."""
    in_gradebook: bool = True
    """Whether the gradebook shows its attempts."""
    opens_at: datetime | None = None
    from_blueprint: bool = False
    """Whether it is kept in step with another course's quiz, which an edit would end."""


@dataclass(frozen=True)
class ListedAttempt:
    """One that has ended. Its times are on our clock."""

    user_id: int
    number: int
    started_at: datetime | None
    ended_at: datetime
    timed_out: bool = False
    submission_id: int = 0
    closed_at: datetime | None = None
    """When the LMS closed one that timed out, which can be days after its end."""
    skipped: bool = False
    """The listing shows only a later attempt, so `ended_at` is just when that one began."""

    @property
    def lms_id(self) -> str:
        return f"{self.submission_id}.{self.number}"

    def before(self) -> "ListedAttempt":
        """The student's attempt before this one, where a listing skips it."""
        over_by = self.started_at or self.ended_at
        return ListedAttempt(
            self.user_id, self.number - 1, None, over_by, submission_id=self.submission_id, skipped=True
        )


@dataclass(frozen=True)
class AttemptList:
    attempts: list[ListedAttempt]
    as_of: datetime


class QuizSource(Protocol):
    """One course's quizzes. Any of these may raise the LMS's own error, which passes through."""

    def quiz(self, quiz_id: int) -> ListedQuiz: ...

    def change(self, quiz_id: int, code: str, instructions: str) -> None: ...

    def with_times(self, quiz_id: int, listed: ListedAttempt) -> ListedAttempt:
        """The attempt with its start and end, where a listing leaves them out and the LMS knows them."""

    def persons(self, active: Mapping[int, datetime]) -> dict[int, int]:
        """Persons' ids by the LMS's. `active` says when each wanted user last ended an attempt."""
