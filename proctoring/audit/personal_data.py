from collections.abc import Sequence

from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from proctoring.audit.models import Entry
from proctoring.vault.rules import Cutoffs, Keep, Personal, Strength, Transient

_BY_NOBODY = Q(actor=None, account=None)


def _old(cutoffs: Cutoffs) -> Q:
    return Q(at__lt=cutoffs.audit)


def _acted_on_others(cutoffs: Cutoffs) -> Q:
    """Or staff could take their own name off what they saw and did."""
    return Q(Exists(Entry.objects.filter(actor=OuterRef("pk")).filter(Q(subject=None) | ~Q(subject=F("actor")))))


def _by_staff(own: Sequence[int]) -> Q:
    return ~Q(actor__in=own) & ~_BY_NOBODY


RULES = [
    Keep(Strength.OWN_REQUEST, _("The audit log records what you did as a member of staff."), names=_acted_on_others),
    Personal(
        Entry,
        _("What staff saw and did"),
        person="subject",
        platform="platform",
        attempt="subject__attempts",
        only=_by_staff,
        expires=_old,
        pseudonymous=True,
        withheld=("actor", "account", "translations"),
    ),
    Personal(
        Entry,
        _("What Sameface or a command did"),
        person="subject",
        platform="platform",
        only=lambda own: _BY_NOBODY,
        pseudonymous=True,
        withheld=("actor", "account", "translations"),
    ),
    Personal(
        Entry,
        _("What you did"),
        person="actor",
        platform="platform",
        pseudonymous=True,
        withheld=("subject", "target", "target_name", "translations"),
    ),
    Transient(Entry, lambda cutoffs: Q(platform=None) & _old(cutoffs)),
]
