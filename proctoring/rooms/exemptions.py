"""Whose face is never looked at in a room."""

from django.db.models import QuerySet

from proctoring.attempts.models import Allowance
from proctoring.people.accounts import accounts_under, main_id_of
from proctoring.people.models import Person


def without_biometrics(platform_id: int) -> QuerySet[Person]:
    """Linked accounts share one enrolment, so the accommodation of one holds for all."""
    given = Person.objects.filter(platform=platform_id, accommodations__allowance=Allowance.NO_BIOMETRICS)
    return accounts_under(given.values(main=main_id_of()))


def is_without_biometrics(person: Person) -> bool:
    return without_biometrics(person.platform_id).filter(pk=person.pk).exists()
