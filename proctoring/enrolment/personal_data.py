from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from proctoring.enrolment.cards import RULED_DAYS, UNRULED_DAYS
from proctoring.enrolment.models import (
    Card,
    CardScan,
    Comparison,
    Consent,
    Enrolment,
    ImportRow,
    Notice,
    OfficialPhoto,
    PhotoBatch,
    PhotoImport,
    ProfileLookup,
    Wording,
)
from proctoring.vault.rules import Cutoffs, Impersonal, Part, Personal, Strength, Transient

IMPORT_REPORT = timedelta(days=30)


def _out_of_use(cutoffs: Cutoffs) -> Q:
    """A replaced or rejected enrolment serves only a review of it, so it has the period of a closed case."""
    return Q(last_used_at__lt=cutoffs.enrolment) | Q(current=False, last_used_at__lt=cutoffs.closed)


def _photo_out_of_use(cutoffs: Cutoffs) -> Q:
    """It stays with the portraits that it was or may be compared with, and so under the same holds."""
    pictured = Enrolment.objects.filter(person__platform=cutoffs.platform_id).exclude(portrait="")
    theirs = pictured.alias(number=Lower("person__student_number")).filter(number=OuterRef("student_number"))
    relied_on = Exists(pictured.filter(comparisons__photo=OuterRef("pk")))
    fetched = Q(account__isnull=False, created_at__lt=cutoffs.now - timedelta(hours=1))  # it is compared at once
    return Q(~relied_on) & (Q(current=False) | fetched | Q(~Exists(theirs), created_at__lt=cutoffs.enrolment))


def _card_has_served(cutoffs: Cutoffs) -> Q:
    ruled, unruled = (cutoffs.now - timedelta(days=days) for days in (RULED_DAYS, UNRULED_DAYS))
    undecided = Q(enrolment__ruled_at=None, created_at__lt=unruled)
    return Q(enrolment__ruled_at__lt=ruled) | Q(refused_at__lt=ruled) | undecided


RULES = [
    Impersonal((Notice, PhotoBatch, Wording)),
    Transient(PhotoImport, lambda cutoffs: Q(advanced_at__lt=cutoffs.now - IMPORT_REPORT)),
    Personal(
        ImportRow, _("Lines of photo imports"), number="student_number", platform="job__platform", never_held=True
    ),
    Personal(
        OfficialPhoto,
        _("Official photos"),
        number="student_number",
        platform="platform",
        expires=_photo_out_of_use,
        person="comparisons__enrolment__person",
        needed_by="comparisons",
        only=lambda ids: Q(account=None),
    ),
    Personal(OfficialPhoto, _("Profile pictures"), person="account", needed_by="comparisons"),
    Personal(ProfileLookup, _("Requests for a profile picture"), never_held=True),
    Personal(
        CardScan,
        _("Pictures offered as an ID card"),
        made="at",
        pictures=Part(),
        expires=lambda cutoffs: Q(at__lt=cutoffs.now - timedelta(minutes=30)),
    ),
    Personal(
        Card,
        _("ID cards"),
        attempt="enrolment__sittings__attempt",
        made="created_at",
        pictures=Part({"picture": ""}, _card_has_served, kept_by=Strength.OWN_REQUEST),
    ),
    Personal(Comparison, _("Comparisons with official photos"), person="enrolment__person"),
    # The row outlasts its gallery and its portrait, because a result is read beside the enrolment's status.
    Personal(
        Enrolment,
        _("Enrolments"),
        attempt="sittings__attempt",
        made="created_at",
        templates=Part({"gallery": None, "current": False}, _out_of_use),
        pictures=Part({"portrait": ""}, _out_of_use),
    ),
    Personal(
        Consent,
        _("Answers to the notice"),
        context=("notice__version", "notice__text", "wording__language", "wording__text"),
    ),
]
