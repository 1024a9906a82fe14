"""Records each periodic job under its name in the schedule, which stays when its task moves."""

from django.db import migrations

NAMES = {
    "proctoring.attempts.tasks.sweep": "sweep",
    "lti.canvas.tasks.reconcile_due": "canvas",
    "proctoring.enrolment.tasks.catch_up": "photos",
    "proctoring.rooms.tasks.sweep": "rooms",
    "proctoring.review.tasks.send_digests": "digest",
    "proctoring.privacy.tasks.apply_retention": "retention",
    "proctoring.privacy.tasks.sweep_stray_files": "stray-files",
}


def rename(apps, schema_editor):
    for task, name in NAMES.items():
        apps.get_model("privacy", "JobRun").objects.filter(task=task).update(task=name)


class Migration(migrations.Migration):
    dependencies = [("privacy", "0003_begun")]

    operations = [migrations.RunPython(rename)]
