"""A reply that no officer's decision has followed puts its case back on the work list."""

from django.db import migrations
from django.db.models import Exists, OuterRef


def mark(apps, schema_editor):
    Case, Decision, Reply = (apps.get_model("review", name) for name in ("Case", "Decision", "Reply"))
    later = Decision.objects.filter(case=OuterRef("case"), at__gt=OuterRef("at")).exclude(kind="reopened")
    for reply in Reply.objects.filter(~Exists(later)).order_by("at"):
        Case.objects.filter(pk=reply.case_id).update(replied_at=reply.at)


class Migration(migrations.Migration):
    dependencies = [("review", "0003_replied_at")]

    operations = [migrations.RunPython(mark)]
