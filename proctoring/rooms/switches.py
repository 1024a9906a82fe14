"""Searching one face among many needs an administrator's switch, and consent to a notice that names it."""

from django.db.models import QuerySet

from proctoring.enrolment import consent
from proctoring.enrolment.galleries import up_to_date, usable_enrolments
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Person, Platform
from proctoring.rooms.exemptions import without_biometrics
from proctoring.rooms.models import Switches


def switches_of(platform: Platform) -> Switches:
    """As they take effect: a platform that recognises no faces searches none."""
    saved = None if platform.presence_only else Switches.objects.filter(platform=platform).first()
    return saved or Switches(platform_id=platform.pk)


def searchable_people(platform: Platform) -> QuerySet[Person]:
    return consent.consenting(platform).exclude(pk__in=without_biometrics(platform.pk))


def searchable_enrolments(platform: Platform) -> QuerySet[Enrolment]:
    return usable_enrolments().filter(up_to_date(), person__in=searchable_people(platform))
