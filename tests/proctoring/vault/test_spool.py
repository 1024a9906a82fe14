from contextlib import contextmanager
from unittest import mock

import pytest
from django.core.files.storage import InMemoryStorage, default_storage
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from proctoring.vault import files, spool
from proctoring.vault.inspection import open_everything
from proctoring.vault.keys import new_key
from proctoring.vault.rotation import rotate
from tests.kit.rows import an_exam
from tests.stored_data.lives import Life

pytestmark = pytest.mark.django_db


class Bucket(InMemoryStorage):
    def get_available_name(self, name, max_length=None):
        self.delete(name)
        return name


@pytest.fixture(autouse=True)
def _bucket(settings, _own_storage):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": f"{__name__}.Bucket"}}
    settings.SAMEFACE_SPOOLS_FILES = True


@contextmanager
def bucket_down():
    with mock.patch.multiple(Bucket, **dict.fromkeys(["save", "delete"], mock.Mock(side_effect=TimeoutError))):
        yield


def read(name):
    try:
        return spool.read(name)
    except FileNotFoundError:
        return None


STEPS = st.sampled_from(["write", "delete", "roll back", "empty", "fail to empty"])


@settings(max_examples=40)
@given(st.lists(st.tuples(STEPS, st.sampled_from("abc"), st.binary(max_size=3)), max_size=20))
def test_a_file_reads_as_last_written_whenever_the_bucket_catches_up(steps):
    expected = dict.fromkeys("abc")
    spool.delete(list(expected))
    for step, name, content in steps:
        if step == "empty":
            spool.empty()
        with bucket_down(), transaction.atomic():
            if step == "write":
                spool.write(name, content)
                expected[name] = content
            elif step == "delete":
                spool.delete([name])
                expected[name] = None
            elif step == "roll back":
                spool.delete([name])
                transaction.set_rollback(True)
            elif step == "fail to empty":
                spool.empty()
        assert {name: read(name) for name in expected} == expected
    spool.empty()
    assert not spool.waiting()
    assert {name: read(name) for name in expected} == expected


def test_a_file_that_is_deleted_on_its_way_leaves_the_database_at_once_and_the_bucket_next():
    name, save, left = files.save(b"a face"), Bucket.save, []

    def deleted_meanwhile(*args):
        files.delete(name)
        left.extend(spool.waiting().values_list("content", flat=True))
        save(*args)

    with mock.patch.object(Bucket, "save", deleted_meanwhile):
        spool.empty()
    assert (left, read(name), default_storage.exists(name)) == ([None], None, True)
    spool.empty()
    assert not default_storage.exists(name)


def test_a_change_that_the_bucket_always_refuses_holds_up_no_other():
    spool.delete(["refused"])
    name = files.save(b"a face")
    with mock.patch.object(Bucket, "delete", lambda self, name: 1 / (name != "refused")):
        spool.empty(), spool.empty()
    assert default_storage.exists(name)
    assert [row.name for row in spool.waiting()] == ["refused"]


def test_a_rotation_frees_the_old_key_of_files_that_still_wait(settings):
    Life(an_exam(), "adamark")
    settings.SAMEFACE_KEYS = [key := new_key(), *settings.SAMEFACE_KEYS]
    with bucket_down():
        list(rotate())
    settings.SAMEFACE_KEYS = [key]
    assert spool.waiting()
    assert list(open_everything()) == [""] * 3
