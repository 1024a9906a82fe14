import io
import os
import time
from itertools import islice

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from hypothesis import given
from hypothesis import strategies as st

from lti import keys as signing_keys
from lti.models import SigningKey
from proctoring.audit.models import Action, Entry
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Enrolment
from proctoring.vault import files
from proctoring.vault.inspection import open_everything
from proctoring.vault.keys import new_key
from proctoring.vault.proofs import verify_keys
from proctoring.vault.rotation import Turn, rotate
from proctoring.vault.sealing import WrongKey, seal, unseal
from proctoring.vault.strays import sweep_strays
from proctoring.workflows.retention import apply_retention
from tests.kit.rows import an_exam
from tests.stored_data.lives import Life, days_later


@pytest.fixture
def ada(db):
    life = Life(an_exam(), "adamark")
    life.sits()
    return life


def command(*arguments):
    return call_command(*arguments, stdout=io.StringIO(), stderr=io.StringIO())


@given(st.binary(max_size=200), st.data())
def test_a_sealed_value_opens_unless_any_bit_has_changed(plain, data):
    sealed = bytearray(seal(plain))
    assert unseal(bytes(sealed)) == plain
    sealed[data.draw(st.integers(0, len(sealed) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    with pytest.raises(WrongKey):
        unseal(bytes(sealed))


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_no_kind_of_bytes_is_stored_in_the_clear(ada, kind):
    Enrolment.objects.update(gallery=kind(b"a template"))
    with connection.cursor() as cursor:
        cursor.execute("SELECT gallery FROM enrolment_enrolment")
        assert b"a template" not in bytes(cursor.fetchone()[0])
    assert Enrolment.objects.get().gallery == b"a template"


def test_a_wrong_key_is_refused_and_never_reads_as_not_enrolled(ada, settings):
    [right] = settings.SAMEFACE_KEYS
    same_id = f"{right.split(':')[0]}:{new_key().split(':')[1]}"
    for wrong in ([new_key()], [same_id], [right, same_id], ["not a key"], [right[:-3]], []):
        settings.SAMEFACE_KEYS = wrong
        with pytest.raises(WrongKey, match="SAMEFACE_KEYS") as refusal:
            verify_keys()
        assert right.split(":")[1][:20] not in str(refusal.value)
    settings.SAMEFACE_KEYS = [new_key()]
    with pytest.raises(WrongKey):
        usable_enrolment(ada.person)


def test_a_rotation_can_be_interrupted_and_the_old_key_is_needed_until_it_ends(ada, settings):
    signer, [old], new = signing_keys.tool_signer(), settings.SAMEFACE_KEYS, new_key()
    verify_keys()
    settings.SAMEFACE_KEYS = [new, old]
    assert [turn for turn, _ in islice(rotate(), 3)] == [Turn.RESEALED] * 3
    assert list(open_everything()) == [""] * 6

    settings.SAMEFACE_KEYS = [new]
    with pytest.raises(WrongKey, match=old.split(":")[0]):
        verify_keys()
    settings.SAMEFACE_KEYS = [new, old]
    assert "Sealed 3 values" in command("rotate_keys")
    assert "Sealed 0 values" in command("rotate_keys")
    assert Entry.objects.get(action=Action.CHANGED_SETTINGS).detail == "Stored data was sealed under a new key"

    settings.SAMEFACE_KEYS = [new]
    verify_keys()
    assert command("verify_vault") == "Opened 6 of 6 values and files."
    assert (signing_keys.tool_signer(), len(list(files.stored_names()))) == (signer, 4)
    assert b"adamark" in files.read(ada.enrolment.portrait)


def test_a_damaged_file_is_named_and_keeps_the_old_key_in_use(ada, settings):
    verify_keys()
    with default_storage.open(ada.enrolment.portrait, "ab") as file:
        file.write(b"damage")
    settings.SAMEFACE_KEYS = [new_key(), *settings.SAMEFACE_KEYS]
    with pytest.raises(CommandError, match="keep the old keys"):
        command("rotate_keys")
    [fault] = filter(None, open_everything())
    assert ada.enrolment.portrait in fault


def test_a_file_goes_with_its_row_but_not_on_a_rollback(ada, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        Enrolment.objects.all().delete()
        transaction.set_rollback(True)
    assert default_storage.exists(ada.enrolment.portrait)
    with django_capture_on_commit_callbacks(execute=True):
        Enrolment.objects.all().delete()
    assert not default_storage.exists(ada.enrolment.portrait)


def test_only_a_stray_file_of_this_install_is_swept_and_only_after_a_day(ada):
    named, stray, inherited = set(files.stored_names()), files.save(b"stray"), files.save(b"not restored yet")
    os.utime(default_storage.path(inherited), (time.time() - 10**7,) * 2)
    foreign = default_storage.save("ab/notes.txt", ContentFile(b"somebody else's"))
    assert sweep_strays() == 0
    with days_later(1.1):
        assert sweep_strays() == 1
    assert (default_storage.exists(stray), default_storage.exists(foreign)) == (False, True)
    assert set(files.stored_names()) == named | {inherited}


def test_a_signing_key_is_published_before_it_signs_and_after_it_has_stopped(db):
    def state(day):
        with days_later(day):
            apply_retention()
            return signing_keys.tool_signer().kid, {signer.kid for signer in signing_keys.published_signers()}

    old, new = signing_keys.tool_signer().kid, signing_keys.rotate_signing_key().kid
    assert [state(day) for day in (1.9, 2.1, 3.9, 4.1)] == [(old, {old, new}), *[(new, {old, new})] * 2, (new, {new})]
    assert SigningKey.objects.count() == 1


def test_a_leaked_signing_key_goes_at_once(db):
    old = signing_keys.tool_signer()
    command("rotate_signing_key", "--at-once")
    assert signing_keys.published_signers() == [signing_keys.tool_signer()] != [old]
    assert Entry.objects.get().detail == "A new LTI signing key, and the old ones dropped"
