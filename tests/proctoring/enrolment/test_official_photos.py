import io
import zipfile
from datetime import timedelta
from importlib import import_module

import numpy as np
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import TestCase
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from proctoring.audit.models import Action, Entry
from proctoring.enrolment import importing, official, tasks
from proctoring.enrolment.archives import members_of_folder
from proctoring.enrolment.models import Consent, Enrolment, ImportRow, OfficialPhoto, PhotoBatch, PhotoImport
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import enrol_from_images
from proctoring.review.pictures import enrolments_of, official_photos_of
from proctoring.vault import files
from proctoring.workflows.consent import notice_in_force
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.retention import apply_retention
from proctoring.workflows.rulings import state_of
from sameface.demo.portraits import portraits
from tests.kit.administrator import administrator_client
from tests.kit.rows import a_course, a_person, an_attempt, an_exam, signed_in
from tests.stored_data.lives import FLAG, an_officer, decide

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def faces():
    return [Image.fromarray(camera()[..., ::-1]) for camera in portraits()]


@pytest.fixture
def course(engine, monkeypatch):
    for module in (importing, official):
        monkeypatch.setattr(module, "current_engine", lambda: engine)
    return a_course()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


@pytest.fixture(scope="module")
def gallery(engine):
    camera = portraits()[0]
    return enrol_from_images(engine, DEFAULT_POLICY, [camera()])


def status_of(person):
    return person.enrolments.get(current=True).status


def enrolled(course, gallery, number):
    person = a_person(course, student_number=number)
    with TestCase.captureOnCommitCallbacks(execute=True):
        enrol(person, gallery, b"portrait")
    return person


def run_import(*arguments):
    call_command("import_photos", *arguments, stdout=(said := io.StringIO()))
    return said.getvalue()


def test_photos_confirm_rotated_in_cmyk_with_transparency_as_heic_and_in_upper_case(course, gallery, faces, folder):
    face, sideways = faces[0], Image.Exif()
    sideways[0x0112] = 6
    face.rotate(90, expand=True).save(folder / "001.jpg", exif=sideways)
    face.convert("CMYK").save(folder / "002.jpg")
    cut_out = np.array(face.convert("RGBA"))
    cut_out[:, :100] = 0
    Image.fromarray(cut_out).save(folder / "003.png")
    face.reduce(2).save(folder / "004.heic")
    face.save(folder / "S005.JPEG")
    faces[1].save(folder / "006.jpg")
    students = [enrolled(course, gallery, number) for number in ["001", "002", "003", "004", "s005", "006"]]

    report = run_import(folder)
    assert list(map(status_of, students)) == ["confirmed"] * 5 + ["unconfirmed"]
    assert "006.jpg\t006\tStored; staff must compare" in report
    assert Entry.objects.filter(action=Action.RULED_ON_ENROLMENT).count() == 5
    assert Entry.objects.filter(action=Action.IMPORTED, platform=course.platform).count() == 1


def test_a_photo_waits_for_a_student_who_has_not_launched(course, gallery, faces, folder):
    faces[0].save(folder / "007.jpg")
    assert "Nobody with this number" in run_import(folder)
    assert status_of(enrolled(a_course(), gallery, "007")) == "unconfirmed"
    assert status_of(enrolled(course, gallery, "007")) == "confirmed"


def test_a_number_that_comes_later_is_caught_up_with(course, gallery, faces, folder):
    faces[0].save(folder / "007.jpg")
    student = enrolled(course, gallery, "")
    run_import(folder)
    course.platform.persons.update(student_number="007")
    tasks.catch_up()
    assert status_of(student) == "confirmed"


def test_a_borrowed_number_or_a_withdrawal_is_left_to_staff(course, gallery, faces, folder):
    for number in ("007", "008"):
        faces[0].save(folder / f"{number}.jpg")
    run_import(folder)
    a_person(course, student_number="007")
    assert status_of(enrolled(course, gallery, "007")) == "unconfirmed"
    returning = a_person(course, student_number="008")
    returning.consents.create(notice=notice_in_force(course.platform), answer=Consent.Answer.WITHDRAWN)
    with TestCase.captureOnCommitCallbacks(execute=True):
        enrol(returning, gallery, b"portrait")
    assert status_of(returning) == "unconfirmed"


def test_no_engine_sees_a_photo_on_a_presence_only_platform(course, gallery, faces, folder, monkeypatch):
    student = enrolled(course, gallery, "007")
    course.platform.presence_only = True
    course.platform.save()
    for module in (importing, official):
        monkeypatch.setattr(module, "current_engine", lambda: pytest.fail("An engine was asked for"))
    faces[0].save(folder / "007.jpg")
    run_import(folder)
    tasks.catch_up()
    assert (OfficialPhoto.objects.count(), status_of(student)) == (1, "unconfirmed")


def import_face(folder, face, number="007"):
    face.save(folder / f"{number}.jpg")
    return run_import(folder)


def rule(officer, enrolment, action, state=None):
    enrolment.refresh_from_db()
    form = {"action": action, "state": state or state_of(enrolment)}
    return signed_in(officer).post(reverse("review:enrolment", args=[enrolment.pk]), form, follow=True).text


def test_a_blank_photo_replaces_nothing(course, gallery, faces, folder):
    student = enrolled(course, gallery, "007")
    import_face(folder, faces[0])
    kept = OfficialPhoto.objects.get()
    (folder / "008.jpg").write_text("not a picture")
    with pytest.raises(CommandError, match="2 of 2 rows were not imported"):
        import_face(folder, Image.new("RGB", (200, 200), "grey"))
    assert (status_of(student), OfficialPhoto.objects.get()) == ("confirmed", kept)


def test_the_photo_that_confirmed_an_enrolment_outlasts_the_same_import_and_a_newer_one(course, gallery, faces, folder):
    student = enrolled(course, gallery, "007")
    import_face(folder, faces[0])
    first = OfficialPhoto.objects.get()
    assert "007\tAlready stored" in import_face(folder, faces[0])
    assert list(OfficialPhoto.objects.all()) == [first]
    assert "confirms the enrolment" in import_face(folder, faces[0].reduce(2))
    apply_retention()
    enrolment = student.enrolments.get()
    assert (enrolment.status, enrolment.compared_with, enrolment.official_photos.count()) == ("confirmed", first, 2)
    assert files.read(enrolment.compared_with.image)


def test_a_different_face_sends_a_confirmed_enrolment_to_staff_with_both_photos(course, gallery, faces, folder):
    enrolment, officer = enrolled(course, gallery, "007").enrolments.get(), an_officer(course)
    import_face(folder, faces[0])
    first, client = OfficialPhoto.objects.get(), signed_in(officer)
    for _ in range(2):
        assert "staff must compare" in import_face(folder, faces[1])
    enrolment.refresh_from_db()
    assert (enrolment.status, enrolment.compared_with) == ("unconfirmed", first)
    assert list(client.get(reverse("review:enrolments")).context["page"]) == [enrolment]
    page, former = (
        client.get(f"/enrolments/{enrolment.pk}/").text,
        f"/enrolments/{enrolment.pk}/official-photo/{first.pk}/",
    )
    assert all(words in page for words in ("official photo has changed", "Did not match", "Matched", former))
    assert client.get(former).content == files.read(first.image)

    assert "confirms the enrolment" in import_face(folder, faces[0])


def test_a_photo_that_matches_where_the_first_did_not_is_for_staff_whose_ruling_stands(course, gallery, faces, folder):
    student, officer = enrolled(course, gallery, "007"), an_officer(course)
    import_face(folder, faces[1])
    seen = state_of(enrolment := student.enrolments.get())
    assert "staff must compare" in import_face(folder, faces[0])
    assert "changed while you were looking" in rule(officer, enrolment, "confirm", seen)
    rule(officer, enrolment, "confirm")
    assert "Already stored" in import_face(folder, faces[0])
    enrolment.refresh_from_db()
    assert (enrolment.ruled_by, enrolment.official_photos.count()) == (officer, 2)


def test_an_upheld_case_shows_the_photo_that_it_relied_on_whatever_is_imported_later(course, gallery, faces, folder):
    student, officer = enrolled(course, gallery, "007"), an_officer(course)
    import_face(folder, faces[0])
    attempt = an_attempt(an_exam(course), person=student, enrolment=student.enrolments.get(), incidents=FLAG)
    for kind in ("referred", "upheld"):
        decide(officer, attempt, kind)
    [relied_on] = official_photos_of(enrolments_of(attempt))
    for face in faces[:2]:
        import_face(folder, face)
    rule(officer, student.enrolments.get(), "confirm")
    apply_retention()
    first, later = official_photos_of(enrolments_of(attempt))
    assert (first.key, first.file, first.remark, later.remark) == ("official", relied_on.file, "Since replaced", "")
    client = signed_in(officer)
    assert "Since replaced" in client.get(reverse("review:attempt", args=[attempt.pk])).text
    assert client.get(reverse("review:picture", args=[attempt.pk, first.key])).content == files.read(relied_on.file)


def test_a_photo_that_nothing_was_compared_with_goes_when_it_is_replaced(course, faces, folder):
    for face in faces[:2]:
        import_face(folder, face)
    assert OfficialPhoto.objects.get().current


def test_the_first_release_s_enrolments_keep_their_status_and_the_photo_that_it_rests_on(course, gallery):
    officer, photos = an_officer(course), course.platform.official_photos
    matched, seen, unseen = (enrolled(course, gallery, number).enrolments for number in "123")
    matched.update(status="confirmed", compared_with=photos.create(student_number="1"))
    photos.create(student_number="2")
    for enrolments in (seen, unseen):
        enrolments.update(status="confirmed", ruled_by=officer, ruled_at=timezone.now())
    photos.create(student_number="3")
    import_module("proctoring.enrolment.migrations.0004_earlier_comparisons").note_comparisons(apps, None)
    tasks.catch_up()
    found = Enrolment.objects.order_by("pk").values_list(
        "status", "compared_with__student_number", "comparisons__matched"
    )
    assert list(found) == [("confirmed", "1", True), ("confirmed", "2", None), ("confirmed", None, None)]


def test_a_photo_named_in_full_width_digits_reaches_its_student(course, gallery, faces, folder):
    student = enrolled(course, gallery, "007")
    import_face(folder, faces[0], "\uff10\uff10\uff17")
    assert status_of(student) == "confirmed"


def test_an_upload_is_sealed_at_once_and_a_worker_takes_it_in_batches(
    course, faces, tmp_path, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(importing, "BATCH_FILES", 2)
    faces[0].reduce(2).save(photo := io.BytesIO(), "JPEG")
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writing:
        for name in ("1", "2", "3", "=1+1", "<b>"):
            writing.writestr(f"{name}.jpg", photo.getvalue())
    client, upload = administrator_client(), SimpleUploadedFile("PHOTOS.ZIP", archive.getvalue())
    page = client.post(reverse("administration:photos", args=[course.platform_id]), {"photos": upload}, follow=True)

    def stored():
        return [file.read_bytes() for file in (tmp_path / "evidence").rglob("*") if file.is_file()]

    assert "0 of 5 rows done" in page.text
    assert "&lt;b&gt;.jpg" in page.text
    assert PhotoBatch.objects.count() == len(stored()) == 3
    assert not any(b"JFIF" in content for content in stored())
    with django_capture_on_commit_callbacks(execute=True):
        tasks.import_batch.delay(PhotoImport.objects.get().pk)
    assert list(ImportRow.objects.values_list("outcome", flat=True)) == ["stored"] * 5
    assert (PhotoBatch.objects.count(), len(stored())) == (0, 5)


def test_an_import_whose_task_was_lost_is_taken_up_again(course, faces, folder, monkeypatch):
    faces[0].save(folder / "007.jpg")
    job = importing.begin_import(course.platform, members_of_folder(folder), None, None)
    monkeypatch.setattr(tasks, "work_through", (resumed := []).append)
    tasks.catch_up()
    PhotoImport.objects.update(advanced_at=timezone.now() - timedelta(minutes=6))
    tasks.catch_up()
    assert resumed == [job]


def test_a_bad_upload_or_claim_changes_nothing_and_says_why(course):
    client, platform = administrator_client(), course.platform
    page = client.post(
        reverse("administration:photos", args=[platform.pk]), {"photos": SimpleUploadedFile("a.zip", b"?")}
    )
    assert "Nothing was imported. The file is damaged" in page.text
    for claim in ("custom.student_id", "student id"):
        page = client.post(
            reverse("administration:platform", args=[platform.pk]), {"change": "numbers", "student_number_claim": claim}
        )
    platform.refresh_from_db()
    assert "Use one of the forms above" in page.text
    assert (platform.student_number_claim, PhotoImport.objects.count()) == ("custom.student_id", 0)
    assert Entry.objects.get(action=Action.CHANGED_SETTINGS).account == client.account
