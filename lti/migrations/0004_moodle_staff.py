from django.db import migrations


def limit_moodle_staff(apps, schema_editor):
    """Sessions and API tokens from before groups were known must follow them too."""
    staff = apps.get_model("people", "Membership").objects.exclude(role="student")
    access = apps.get_model("people", "StaffAccess")
    rows = [
        access(course_id=it.course_id, person_id=it.person_id, role=it.role, **_limit(it.role))
        for it in staff.filter(course__platform__registrations__product="moodle").distinct()
    ]
    access.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)


def _limit(role):
    return {"groups": []} if role == "assistant" else {}


class Migration(migrations.Migration):
    dependencies = [("lti", "0003_adapters"), ("people", "0003_groups")]
    operations = [migrations.RunPython(limit_moodle_staff, migrations.RunPython.noop)]
