"""Accounts that staff have linked as one human's."""

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from proctoring.people.models import Person


def accounts_of(person: Person) -> QuerySet[Person]:
    """This account and every one that is linked to it."""
    main = person.same_as_id or person.pk
    return Person.objects.filter(Q(pk=main) | Q(same_as=main))


def with_linked_accounts(people: QuerySet[Person]) -> QuerySet[Person]:
    mains = people.values(main=Coalesce("same_as_id", "pk"))
    return Person.objects.filter(Q(pk__in=mains) | Q(same_as__in=mains))
