from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from proctoring.rooms.models import (
    CourseLink,
    EarlierRuling,
    LikelyPair,
    Meeting,
    Presence,
    RoomPhoto,
    Search,
    Sighting,
    Switches,
)
from proctoring.vault.rules import Cutoffs, Impersonal, Keep, Part, Personal, Strength


def _in_an_open_pair(cutoffs: Cutoffs) -> Q:
    """Sameface never hears how a referral ended, so both have the time of an attempt that nobody reviews."""
    unruled = Q(ruling="", found_at__gte=cutoffs.unopened)
    referred = Q(ruling=LikelyPair.Ruling.REFERRED, ruled_at__gte=cutoffs.unopened)
    pairs = LikelyPair.objects.filter(unruled | referred)
    return Q(pk__in=pairs.values("newer__person")) | Q(pk__in=pairs.values("older__person"))


def _pairs(side: str) -> Personal:
    return Personal(
        LikelyPair,
        _("Likenesses to another account"),
        person=f"{side}__person",
        expires=lambda cutoffs: Q(found_at__lt=cutoffs.record),
        withheld=("newer", "older", "reason"),
    )


def _earlier_rulings(side: str) -> Personal:
    label = _("Earlier rulings on a likeness")
    return Personal(EarlierRuling, label, person=f"pair__{side}__person", withheld=("reason",))


RULES = [
    Keep(Strength.HOLD, _("Staff are looking at the enrolment."), people=_in_an_open_pair),
    Impersonal((Switches, CourseLink, Meeting)),
    Personal(
        Presence,
        _("Attendance"),
        made="at",
        expires=lambda cutoffs: Q(at__lt=cutoffs.record),
        context=("meeting__title", "meeting__day", "meeting__course__title"),
    ),
    # A draft shows the whole room, and goes by itself within the hour.
    Personal(RoomPhoto, _("Room photos"), person="sightings__person", pictures=Part(), exported=False),
    Personal(Sighting, _("Places in room photos")),
    Personal(
        Search,
        _("Searches among other enrolments"),
        person="enrolment__person",
        templates=Part(expires=lambda cutoffs: Q(enrolment__gallery=None)),
    ),
    _earlier_rulings("newer"),
    _earlier_rulings("older"),
    _pairs("newer"),
    _pairs("older"),
]
