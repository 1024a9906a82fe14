"""Whose face is never looked at in a room."""

from django.db.models import QuerySet

from proctoring.attempts.models import Allowance
from proctoring.people.accounts import with_linked_accounts
from proctoring.people.models import Person


def without_biometrics(platform_id: int) -> QuerySet[Person]:
    """Linked accounts share one enrolment, so the accommodation of one holds for all."""
    given = Person.objects.filter(platform=platform_id, accommodations__allowance=Allowance.NO_BIOMETRICS)
    return with_linked_accounts(given)


def is_without_biometrics(person: Person) -> bool:
    return without_biometrics(person.platform_id).filter(pk=person.pk).exists()
