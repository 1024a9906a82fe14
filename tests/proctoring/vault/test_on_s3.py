import pytest

from proctoring.privacy import receipts
from proctoring.privacy.models import Request
from proctoring.vault import files, spool
from proctoring.vault.inspection import open_everything
from proctoring.vault.keys import new_key
from proctoring.vault.rotation import Turn, rotate
from proctoring.vault.strays import sweep_strays
from proctoring.workflows import erasure
from tests.deployment.stack import S3
from tests.kit.rows import an_exam
from tests.stored_data.lives import Life, days_later


@pytest.fixture
def s3(settings, tmp_path, monkeypatch, _own_storage):
    s3 = S3(tmp_path / "s3")
    for name, value in s3.env.items():
        monkeypatch.setenv(name, value)
    options = {"bucket_name": s3.env["SAMEFACE_S3_BUCKET"], "endpoint_url": s3.env["SAMEFACE_S3_ENDPOINT"]}
    bucket = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    settings.STORAGES = settings.STORAGES | {"default": bucket}
    settings.SAMEFACE_SPOOLS_FILES = True
    s3.process.start()
    yield s3
    s3.process.stop()


@pytest.mark.django_db
def test_rotation_sweeping_and_erasure_work_on_a_bucket(s3, settings, django_capture_on_commit_callbacks):
    ada, key = Life(an_exam(), "adamark"), new_key()
    files.save(b"stray")
    spool.empty()
    with days_later(2):
        assert sweep_strays() == 1

    settings.SAMEFACE_KEYS = [key, *settings.SAMEFACE_KEYS]
    assert [turn for turn, _ in rotate()] == [Turn.RESEALED] * 3
    settings.SAMEFACE_KEYS = [key]
    assert list(open_everything()) == [""] * 3
    files.delete(ada.enrolment.portrait)
    assert [turn for turn, _ in rotate()] == [Turn.CURRENT, Turn.MISSING]

    with django_capture_on_commit_callbacks(execute=True):
        request = erasure.ask(ada.person, Request.Kind.ERASURE, None)
    spool.empty()
    assert list(s3.contents()) == [name for name, _ in receipts.filed()] == [f"receipts/{request.pk}.json"]
