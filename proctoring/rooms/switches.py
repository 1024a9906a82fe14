"""Searching one face among many needs an administrator's switch, and consent to a notice that names it."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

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


def notice_section(platform: Platform) -> str:
    switches, paragraphs = switches_of(platform), []
    if switches.room_photos:
        paragraphs.append(
            _(
                "Staff may take attendance from photos of the room. Each face in a photo is searched for among the "
                "templates of the course's students who agreed, and staff correct the names before they are recorded. "
                "The photo is deleted then, or after an hour. If you say no, staff tick you off by hand."
            )
        )
    if switches.duplicate_search:
        paragraphs.append(
            _(
                "Your template is searched for among those of other accounts, to find one face under several names. "
                "If two look alike, an integrity officer compares their enrolment pictures and decides."
            )
        )
    return "\n\n".join(paragraphs)
