import io
import json
from zipfile import ZipFile

from django.apps import apps
from django.db.models import CASCADE, PROTECT, RESTRICT

from proctoring.people.models import Person
from proctoring.privacy import declared
from proctoring.privacy.export import export
from proctoring.vault.fields import SealedFileField
from proctoring.vault.rules import Impersonal, Personal


def test_every_model_declares_how_it_is_exported_and_erased():
    assert declared.undeclared_models() == set(), "Add a rule to that app's personal_data.py."


def test_a_model_without_a_rule_is_noticed(monkeypatch):
    others = [rule for rule in declared._all_rules() if getattr(rule, "model", None) is not Person]
    monkeypatch.setattr(declared, "_all_rules", lambda: others)
    assert declared.undeclared_models() == {Person}


def test_no_model_that_belongs_to_a_person_is_called_impersonal():
    personal = {rule.model for rule in declared.rules(Personal)}
    for model in {model for rule in declared.rules(Impersonal) for model in rule.models}:
        owners = [
            field.related_model
            for field in model._meta.concrete_fields
            if field.is_relation and field.remote_field.on_delete in {CASCADE, PROTECT, RESTRICT}
        ]
        assert not personal.intersection(owners), model
        assert (
            not {"student_number", "email"} & {field.name for field in model._meta.fields} or model.__name__ == "User"
        )


def test_every_stored_picture_has_a_way_to_expire():
    expiring = {rule.model for rule in declared.rules(Personal) if rule.pictures or rule.expires}
    pictured = {m for m in apps.get_models() if any(isinstance(f, SealedFileField) for f in m._meta.concrete_fields)}
    # A batch goes with its import.
    assert {model.__name__ for model in pictured - expiring} == {"PhotoBatch"}


def test_an_export_holds_the_persons_records_and_pictures_and_nobody_elses(ada, exam, officer):
    ada.does_everything(officer).is_in_a_room_photo(officer)
    type(ada)(exam, "bobmark").does_everything(officer)
    archive = ZipFile(io.BytesIO(export(ada.person, ada.person)))
    data = json.loads(archive.read("data.json"))
    everything = b"".join(map(archive.read, archive.namelist()))

    assert [attempt["result"] for attempt in sorted(data["Attempts"], key=lambda a: a["number"])] == [
        "clear",
        "flagged",
    ]
    assert data["Replies"][0]["text"] == "It was my sister, says adamark."
    assert "template" in data["Answers to the notice"][0]["notice__text"]
    assert b"adamark" in archive.read(data["Official photos"][0]["image"])
    assert len([name for name in archive.namelist() if name.endswith(".jpg")]) == 9
    for secret in (b"bobmark", b"token-adamark", b"link-adamark", officer.name.encode()):
        assert secret not in everything


def test_a_students_own_export_leaves_out_an_attempt_that_is_under_way(ada):
    ada.sits([("different_person", 40, 20)], ended_at=None).sittings.update(closed_at=None)
    own, officials = (ZipFile(io.BytesIO(export(ada.person, actor))) for actor in (ada.person, None))
    assert not {"Attempts", "Incidents", "Timelines", "Pictures from quizzes"} & set(json.loads(own.read("data.json")))
    assert {"Attempts", "Incidents"} <= set(json.loads(officials.read("data.json")))
