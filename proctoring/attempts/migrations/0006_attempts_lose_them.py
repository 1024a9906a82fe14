from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("attempts", "0005_facts_move_to_sittings")]

    operations = [
        migrations.RemoveField("attempt", name)
        for name in ("arrived_at", "consent", "stuck", "vouched_at", "vouched_by", "vouched_how")
    ]
