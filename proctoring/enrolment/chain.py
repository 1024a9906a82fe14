"""A new enrolment that matches the person's confirmed one inherits its standing, and keeps it only while that does."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy

from proctoring.audit.changes import Change
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.models import Enrolment
from proctoring.enrolment.rebuilding import present_gallery
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import same_person

Status = Enrolment.Status


def unchained() -> QuerySet[Enrolment]:
    """Those still to be compared with their predecessor."""
    return Enrolment.objects.filter(like_predecessor=None, gallery__isnull=False, predecessor__portrait__gt="")


def compare_with_predecessor(enrolment_id: int) -> None:
    due = unchained().filter(pk=enrolment_id)
    if (enrolment := due.select_related("predecessor").first()) is None or enrolment.predecessor is None:
        return
    new, old = (present_gallery(it.gallery, it.portrait) for it in (enrolment, enrolment.predecessor))
    with transaction.atomic():
        # The older is locked first, as when staff rule on it.
        both = Enrolment.objects.select_for_update(no_key=True).defer("gallery").order_by("pk")
        locked = list(both.filter(pk__in=[enrolment.predecessor.pk, enrolment.pk]))
        if not due.exists():
            return
        predecessor, enrolment = locked
        if not (new and old):
            due.update(predecessor=None)
            return
        due.update(like_predecessor=(alike := same_person(DEFAULT_POLICY, old, new)))
        if alike and (predecessor.status, enrolment.status) == (Status.CONFIRMED, Status.UNCONFIRMED):
            # A photo that staff have seen and passed must not now overrule them.
            for photo in predecessor.official_photos.filter(current=True).exclude(comparisons__enrolment=enrolment):
                if not predecessor.comparisons.filter(photo=photo, matched=True).exists():
                    enrolment.comparisons.create(photo=photo)
            set_standing(
                enrolment,
                Status.CONFIRMED,
                gettext_lazy("It matches the confirmed enrolment before it"),
                inherited=True,
            )


def set_standing(enrolment: Enrolment, status: Enrolment.Status, why: Promise, inherited: bool = False) -> None:
    """Sameface's own change of a status, which never rejects. The caller has locked the enrolment."""
    change, confirmed = Change(gettext_lazy("Status"), Status(enrolment.status), status), status == Status.CONFIRMED
    enrolment.status, enrolment.inherited = status, inherited
    enrolment.ruled_by, enrolment.ruled_at = None, timezone.now() if confirmed else None
    enrolment.save(update_fields=["status", "inherited", "ruled_by", "ruled_at"])
    record(None, Action.RULED_ON_ENROLMENT, enrolment, subject=enrolment.person, detail=why, changes=[change])
    if not confirmed:
        disinherit(enrolment)


def disinherit(enrolment: Enrolment) -> None:
    """For one that is no longer confirmed."""
    for heir in enrolment.successors.select_for_update(no_key=True).defer("gallery").filter(inherited=True):
        set_standing(heir, Status.UNCONFIRMED, gettext_lazy("The enrolment before it is no longer confirmed"))
