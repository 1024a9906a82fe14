from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lti", "0002_class_list_asked_at")]

    operations = [
        migrations.AlterField(
            "registration",
            "product",
            models.CharField(max_length=50, blank=True, help_text="Selects one of SAMEFACE_ADAPTERS."),
        ),
    ]
