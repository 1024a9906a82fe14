"""How an app declares its personal data, as `RULES` in its `personal_data.py`. `proctoring.privacy` runs them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from django.db.models import Model, Q
from django.utils.functional import Promise


@dataclass(frozen=True)
class Cutoffs:
    """One platform's retention periods, each as the moment before which it has run out."""

    platform_id: int
    now: datetime
    clear: datetime
    closed: datetime
    unopened: datetime
    enrolment: datetime
    record: datetime
    audit: datetime


Choice = Callable[[Cutoffs], Q]


@dataclass(frozen=True)
class Impersonal:
    """Models that are about no user of an LMS. They may refer to the member of staff who made them."""

    models: tuple[type[Model], ...]


@dataclass(frozen=True)
class Transient:
    """A model whose rows serve for a while, and which no query can find by person."""

    model: type[Model]
    expires: Choice


class Strength(Enum):
    """What a `Keep` stands against."""

    RETENTION = auto()
    """The retention job alone: it is a period that has yet to run out."""
    OWN_REQUEST = auto()
    """Also the person's own request, but not an administrator."""
    HOLD_UNTIL_WARNED = auto()
    """Everything, until the attempt has gone unreviewed for the longest time allowed and staff have been warned."""
    HOLD = auto()
    """Everything, for as long as it applies."""


@dataclass(frozen=True)
class Part:
    """What can go while the rest of a person's record stays."""

    blank: Mapping[str, object] = field(default_factory=dict)
    """The values that remove it. With none, the whole row goes."""
    expires: Choice | None = None
    kept_by: Strength = Strength.RETENTION
    """The weakest `Keep` that delays a picture's expiry."""


@dataclass(frozen=True)
class Personal:
    """A model whose rows are about somebody. Each string is a lookup from the model."""

    model: type[Model]
    label: str | Promise
    person: str = "person"
    number: str = ""
    """For rows that know a student by their number, in lower case. `person` then counts only beside `needed_by`."""
    platform: str = ""
    """Where it is not reached through the person."""
    attempt: str = ""
    """The attempts that a row is evidence for. It stays while one of them is held."""
    made: str = ""
    """When a row came to be. Without it, a row is erased only with its attempt or its person."""
    never_held: bool = False
    """No review needs these rows, so an erasure takes them at once, whatever it must wait for."""
    needed_by: str = ""
    """What relies on a row, which has a `created_at`. An erasure takes it last, and only if nothing still does."""
    only: Callable[[Sequence[int]], Q] | None = None
    """Which of the rows about these accounts the label is true of, where a model has several rules."""
    templates: Part | None = None
    """Erased when consent ends, whatever is held."""
    pictures: Part | None = None
    """Erased when consent ends, unless held."""
    expires: Choice | None = None
    """Rows that retention deletes. Others go with their attempt or their person."""
    pseudonymous: bool = False
    """Rows name people by id alone, and outlive an erasure."""
    exported: bool = True
    withheld: tuple[str, ...] = ()
    """Fields left out of an export: secrets, and what is about somebody else."""
    context: tuple[str, ...] = ()
    """Lookups added to an export, so that it can be read alone."""

    @property
    def is_part_of_attempt(self) -> bool:
        return self.attempt == "pk" or self.person == f"{self.attempt}__person"


@dataclass(frozen=True)
class Keep:
    """A reason to keep some attempts' evidence, or some people's data."""

    strength: Strength
    reason: str | Promise = ""
    """As the student reads it."""
    attempts: Choice | None = None
    people: Choice | None = None
    """Whose enrolments and attempts all stay."""
    names: Choice | None = None
    """People whose account stays, though their pictures and attempts may go."""


Rule = Impersonal | Transient | Personal | Keep
