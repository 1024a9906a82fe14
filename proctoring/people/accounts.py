"""Accounts that staff have linked as one human's."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from proctoring.people.models import Person


def accounts_of(person: Person) -> QuerySet[Person]:
    """This account and every one that is linked to it."""
    return accounts_under([person.main_id])


def accounts_under(main_ids: Iterable[Any]) -> QuerySet[Person]:
    return Person.objects.filter(Q(pk__in=main_ids) | Q(same_as__in=main_ids))


def main_id_of(path: str = "") -> Coalesce:
    """`Person.main_id` in a query, for the person at a path such as "person__"."""
    return Coalesce(f"{path}same_as_id", f"{path}pk")
