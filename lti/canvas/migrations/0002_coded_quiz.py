"""Changes no column."""

from django.db import migrations, models

from proctoring.vault.fields import SealedField


class Migration(migrations.Migration):
    dependencies = [("canvas", "0001_initial")]

    operations = [
        migrations.AlterField(
            "quiz",
            "code_in_canvas",
            SealedField(default=b"", db_column="code_in_canvas", help_text="As last read. Students get this one."),
        ),
        migrations.RenameField("quiz", "code_in_canvas", "code_in_lms"),
        migrations.AlterField(
            "quiz", "exam", models.OneToOneField("attempts.exam", models.CASCADE, related_name="%(app_label)s")
        ),
        migrations.AlterField(
            "quiz",
            "reconciled_at",
            models.DateTimeField(null=True, help_text="The LMS's attempts are known up to this time."),
        ),
    ]
