import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.db import transaction

from proctoring.vault import files
from tests.kit.rows import an_exam
from tests.stored_data.lives import Life, an_officer


@pytest.fixture
def exam(db, monkeypatch):
    """A test's transaction never commits, so what waits for a commit is done at once."""
    monkeypatch.setattr(transaction, "on_commit", lambda work, robust=False: work() if robust else None)
    return an_exam()


@pytest.fixture
def officer(exam):
    return an_officer(exam.course, email="officer@example.org")


@pytest.fixture
def ada(exam):
    return Life(exam, "adamark")


@pytest.fixture
def traces():
    """The models, and "files", in which a mark is found once everything has been unsealed."""

    def traces(mark):
        tables = {model.__name__: repr(list(model._base_manager.values_list())) for model in apps.get_models()}
        tables["files"] = repr([files.read(name) for name in files.stored_names() if default_storage.exists(name)])
        return {name for name, text in tables.items() if mark in text}

    return traces
