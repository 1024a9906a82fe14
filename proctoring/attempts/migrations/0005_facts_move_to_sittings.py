"""Gives each sitting its own consent, enrolment and confirmation, and marks the results that may now differ."""

from datetime import timedelta

from django.db import migrations
from django.db.models import Count, Exists, OuterRef, Q, Subquery, Value
from django.db.models.functions import Replace

COMPARED = ["checked", "checks_failed", "service_failed", "no_camera"]
SAME_ARRIVAL = timedelta(seconds=60)
"""A browser that was waiting when staff admitted its student went in sooner than this."""


def move(apps, schema_editor):
    Attempt, Sitting, Chunk, Watch, Evidence, Outage = (
        apps.get_model("attempts", name) for name in ("Attempt", "Sitting", "Chunk", "Watch", "Evidence", "Outage")
    )
    Enrolment, Consent = (apps.get_model("enrolment", name) for name in ("Enrolment", "Consent"))
    Decision = apps.get_model("review", "Decision")

    attempt = Attempt.objects.filter(pk=OuterRef("attempt"))
    Sitting.objects.update(consent=Subquery(attempt.values("consent")))
    Sitting.objects.filter(basis__in=COMPARED).update(enrolment=Subquery(attempt.values("enrolment")))

    # The attempt held only the last sitting's. The others had whichever was newest when they opened.
    followed = Exists(Sitting.objects.filter(attempt=OuterRef("attempt"), pk__gt=OuterRef("pk")))
    for sitting in Sitting.objects.filter(followed | Q(basis="staff")).select_related("attempt__person").iterator():
        person = sitting.attempt.person
        consent = Consent.objects.filter(person=person, at__lte=sitting.opened_at).order_by("pk").last()
        sitting.consent_id = consent.pk if consent else sitting.consent_id
        tried = sitting.attempt.checks.filter(enrolling=False, at__lte=sitting.opened_at).exists()
        if sitting.basis == "checked" or (tried and consent and consent.answer == "given"):
            own = Enrolment.objects.filter(person=person.same_as_id or person.pk, created_at__lte=sitting.opened_at)
            sitting.enrolment_id = own.order_by("pk").values_list("pk", flat=True).last() or sitting.enrolment_id
        sitting.save(update_fields=["consent", "enrolment"])

    for vouched in Attempt.objects.exclude(vouched_at=None).iterator():
        at = vouched.vouched_at
        confirmation = vouched.confirmations.create(by_id=vouched.vouched_by_id, at=at, how=vouched.vouched_how)
        unchecked = Q() if vouched.opened_to_all else ~Q(basis="checked", excused_at=None)
        covered = Q(basis="staff", opened_at__lte=at + SAME_ARRIVAL)
        if not Decision.objects.filter(case=vouched.pk, at__lt=at).exists():  # who sat was then for officers to say
            covered |= Q(unchecked, opened_at__lte=at)
        vouched.sittings.filter(covered).update(confirmation=confirmation)

    # These faces were compared with nothing, and were stored as "could not see".
    uncompared = Q(sitting__basis__in=["staff", "arranged"]) | Q(sitting__enrolment=None) & ~Q(sitting__basis="checked")
    for model in (Chunk, Watch):
        model.objects.filter(uncompared).update(marks=Replace("marks", Value("u"), Value("p")))

    # Each late frame that was kept for a reviewer was the last of fifteen.
    for frame in Evidence.objects.filter(moment="late").iterator():
        if sitting := Sitting.objects.filter(attempt=frame.attempt_id, late_to__gte=frame.second).first():
            Chunk.objects.create(sitting=sitting, start=frame.second - 14, marks="l" * 15)

    Attempt.objects.filter(sittings__isnull=False).exclude(sittings__basis="checked").exclude(
        sittings__watched=True
    ).update(engine="", policy="")

    several = Sitting.objects.order_by().values("attempt").annotate(count=Count("pk")).filter(count__gt=1)
    doubtful = (
        Q(pk__in=several.values("attempt"))
        | Q(vouched_at__isnull=False)
        | Q(pk__in=Evidence.objects.filter(moment="late").values("attempt"))
    )
    if Outage.objects.filter(platform=None).exists():
        doubtful |= Q(cause="gaps") | Q(result="flagged")
    Attempt.objects.filter(doubtful).update(outdated=True)


class Migration(migrations.Migration):
    dependencies = [("attempts", "0004_sittings_hold_the_facts"), ("review", "0002_mailed_at")]

    operations = [migrations.RunPython(move)]
