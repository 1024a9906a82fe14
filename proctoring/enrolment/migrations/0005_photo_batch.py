"""Renames a model. Its table stays as it is."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("enrolment", "0004_earlier_comparisons")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Parcel", "PhotoBatch"),
                migrations.AlterModelTable("PhotoBatch", "enrolment_parcel"),
                migrations.AlterField(
                    "PhotoBatch", "job", models.ForeignKey("enrolment.photoimport", models.CASCADE, related_name="batches")
                ),
            ]
        )
    ]
