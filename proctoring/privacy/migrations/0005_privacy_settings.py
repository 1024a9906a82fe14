"""Renames a model. Its table stays as it is."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("privacy", "0004_jobs_by_name")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Terms", "PrivacySettings"),
                migrations.AlterModelTable("PrivacySettings", "privacy_terms"),
            ]
        )
    ]
