from django.db import migrations


def note_comparisons(apps, schema_editor):
    """Each photo that an enrolment is known to have been compared with becomes a comparison. No status changes."""
    Enrolment, Photo, Comparison = (apps.get_model("enrolment", name) for name in ("Enrolment", "OfficialPhoto", "Comparison"))
    # Staff who ruled had the number's photo in front of them, if it had been imported by then.
    ruled = Enrolment.objects.filter(compared_with=None, ruled_by__isnull=False, ruled_at__isnull=False)
    for pk, platform, number, at in list(ruled.values_list("pk", "person__platform", "person__student_number", "ruled_at")):
        if photo := Photo.objects.filter(platform=platform, student_number=number.lower(), created_at__lte=at).first():
            Enrolment.objects.filter(pk=pk).update(compared_with=photo)
    compared = Enrolment.objects.exclude(compared_with=None).values(
        "pk", "compared_with", "compared_with__created_at", "created_at", "status", "ruled_by"
    )
    rows = [
        Comparison(
            enrolment_id=each["pk"],
            photo_id=each["compared_with"],
            matched=True if each["status"] == "confirmed" and each["ruled_by"] is None else None,
            at=max(each["created_at"], each["compared_with__created_at"]),
        )
        for each in compared
    ]
    Comparison.objects.bulk_create(rows, batch_size=1000)


class Migration(migrations.Migration):
    dependencies = [("enrolment", "0003_comparisons")]
    operations = [migrations.RunPython(note_comparisons, migrations.RunPython.noop)]
