from django.db import migrations


def note_terms_and_wordings(apps, schema_editor):
    """Every notice so far was shown in English, and the newest says what the platform's settings are."""
    model = apps.get_model
    for notice in model("enrolment.Notice").objects.all():
        wording = notice.wordings.create(language="en-gb", text=notice.text)
        model("enrolment.Consent").objects.filter(notice=notice).exclude(answer="withdrawn").update(wording=wording)
    for platform in model("people.Platform").objects.all():
        privacy, switches = (
            model(name).objects.filter(platform=platform).first() or model(name)()
            for name in ("privacy.PrivacySettings", "rooms.Switches")
        )
        faces = not platform.presence_only
        named = ["clear", "closed", "unopened", "record", *["enrolment"] * faces]
        if notice := platform.notices.order_by("version").last():
            notice.terms = {
                "presence_only": platform.presence_only,
                "card": faces and platform.asks_for_card,
                "room_photos": faces and switches.room_photos,
                "duplicate_search": faces and switches.duplicate_search,
                "days": {name: getattr(privacy, f"{name}_days") for name in named},
                "openings": {"en-gb": privacy.own_words} if privacy.own_words else {},
            }
            notice.save(update_fields=["terms"])


class Migration(migrations.Migration):
    dependencies = [
        ("enrolment", "0009_wordings"),
        ("people", "0004_id_cards"),
        ("privacy", "0006_other_openings"),
        ("rooms", "0002_earlier_rulings"),
    ]

    operations = [migrations.RunPython(note_terms_and_wordings, migrations.RunPython.noop)]
