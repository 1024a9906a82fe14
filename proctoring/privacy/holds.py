"""Which evidence must stay, and why. It is worked out each time, so nobody has to set or lift a hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from proctoring.attempts.models import Attempt
from proctoring.attempts.personal_data import finished_before
from proctoring.people.accounts import accounts_of, accounts_under
from proctoring.people.models import Person
from proctoring.privacy.declared import rules
from proctoring.privacy.models import WARNING, ExpiryWarning, PrivacySettings, Request
from proctoring.vault.rules import Cutoffs, Keep, Personal, Strength

NOTHING = Q(pk__in=[])


@dataclass(frozen=True)
class Held:
    person: Person
    attempt: Attempt | None
    """None where it is the person who is held."""
    reason: str
    strength: Strength

    @property
    def may_be_set_aside(self) -> bool:
        return self.strength is Strength.OWN_REQUEST


@dataclass(frozen=True)
class Holds:
    """The keeps of one platform that have at least this strength."""

    cutoffs: Cutoffs
    least: Strength

    def attempts(self) -> QuerySet[Attempt]:
        chosen = reduce(or_, (self._choose(keep) for keep in self._keeps() if keep.attempts), NOTHING)
        return Attempt.objects.filter(chosen | Q(person__in=self.people()))

    def people(self) -> QuerySet[Person]:
        chosen = reduce(or_, (keep.people(self.cutoffs) for keep in self._keeps() if keep.people), NOTHING)
        return Person.objects.filter(chosen)

    def spare(self, rule: Personal, rows: QuerySet[Any]) -> QuerySet[Any]:
        """`rows`, without those that are held."""
        if not rule.attempt:
            return rows
        if rule.is_part_of_attempt:
            return rows.filter(~Exists(self.attempts().filter(pk=OuterRef(rule.attempt))))
        evidence = rule.model._base_manager.filter(pk=OuterRef("pk"), **{f"{rule.attempt}__in": self.attempts()})
        return rows.filter(~Exists(evidence), ~Exists(self.people().filter(pk=OuterRef(rule.person))))

    def on(self, accounts: Sequence[Person], erasing: bool) -> list[Held]:
        """One reason for each attempt. That it is in progress comes first, and says nothing of how it is going."""
        held: dict[Attempt | int, Held] = {}
        for found in self._every_hold_on(accounts, erasing):
            held.setdefault(found.attempt or found.person.main_id, found)
        return list(held.values())

    def _every_hold_on(self, accounts: Sequence[Person], erasing: bool) -> Iterator[Held]:
        attempts = Attempt.objects.filter(person__in=accounts).select_related("person", "exam__course")
        people = Person.objects.filter(pk__in=[account.pk for account in accounts])
        for keep in sorted(self._keeps(), key=lambda keep: keep.strength.value)[::-1]:
            if keep.attempts:
                for attempt in attempts.filter(self._choose(keep)).order_by("created_at"):
                    yield Held(attempt.person, attempt, str(keep.reason), keep.strength)
            if choice := keep.people or (keep.names if erasing else None):
                for person in people.filter(choice(self.cutoffs)):
                    yield Held(person, None, str(keep.reason), keep.strength)

    def _keeps(self) -> list[Keep]:
        return [keep for keep in rules(Keep) if keep.strength.value >= self.least.value]

    def _choose(self, keep: Keep) -> Q:
        assert keep.attempts
        if keep.strength is not Strength.HOLD_UNTIL_WARNED:
            return keep.attempts(self.cutoffs)
        warned = ExpiryWarning.objects.filter(attempt=OuterRef("pk"), at__lte=self.cutoffs.now - WARNING)
        return keep.attempts(self.cutoffs) & ~(finished_before(self.cutoffs.unopened) & Q(Exists(warned)))


def holds_against(request: Request) -> Holds:
    least = Strength.HOLD_UNTIL_WARNED if request.by_administrator else Strength.OWN_REQUEST
    return Holds(PrivacySettings.of(request.platform_id).cutoffs(), least)


def holds_on(person: Person, least: Strength, erasing: bool) -> list[Held]:
    """What a request would wait for, if it were made now."""
    return Holds(PrivacySettings.of(person.platform_id).cutoffs(), least).on(list(accounts_of(person)), erasing)


def holding_up(requests: Iterable[Request]) -> dict[Request, list[Held]]:
    """What each request waits for, in a number of queries that does not grow with theirs."""
    held: dict[Request, list[Held]] = {request: [] for request in requests}
    people = Person.objects.in_bulk([request.person_id for request in held if request.completed_at is None])
    alike: defaultdict[object, defaultdict[int, list[Request]]] = defaultdict(lambda: defaultdict(list))
    for request in held:
        if request.completed_at is None and (person := people.get(request.person_id)):
            alike[request.platform_id, request.by_administrator, request.kind][person.main_id].append(request)
    for by_person in alike.values():
        any_one = next(iter(by_person.values()))[0]
        accounts = list(accounts_under(by_person))
        for hold in holds_against(any_one).on(accounts, erasing=any_one.kind == Request.Kind.ERASURE):
            for request in by_person[hold.person.main_id]:
                if hold.attempt is None or hold.attempt.created_at <= request.asked_at:
                    held[request].append(hold)
    return held


def renew_warnings(cutoffs: Cutoffs) -> None:
    """A warning lasts only while its cause does, so that an attempt which is reviewed again is warned of again."""
    lapsing = [keep for keep in rules(Keep) if keep.strength is Strength.HOLD_UNTIL_WARNED]
    unreviewed = reduce(or_, (keep.attempts(cutoffs) for keep in lapsing if keep.attempts))
    due = Attempt.objects.filter(
        unreviewed,
        finished_before(cutoffs.unopened + WARNING),
        ~Exists(Holds(cutoffs, Strength.HOLD).attempts().filter(pk=OuterRef("pk"))),
        person__platform=cutoffs.platform_id,
    )
    standing = ExpiryWarning.objects.filter(attempt__person__platform=cutoffs.platform_id)
    standing.filter(~Exists(due.filter(pk=OuterRef("attempt")))).delete()
    new = due.filter(expiry_warning=None).values_list("pk", flat=True)
    ExpiryWarning.objects.bulk_create([ExpiryWarning(attempt_id=pk) for pk in new], 500, ignore_conflicts=True)
