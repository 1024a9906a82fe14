import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from PIL import ExifTags, Image

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.identify import Crowd
from proctoring.recognition.vision.images import read_photo
from proctoring.rooms import photos, tasks
from proctoring.rooms.models import RoomPhoto, Sighting
from proctoring.web.teaching.room_forms import NamesForm
from proctoring.workflows.platform_settings import set_switches
from tests import needs
from tests.kit.halls import compose, gallery_of, london, mfr2, tally
from tests.kit.rows import a_course, a_person
from tests.proctoring.rooms.scenes import a_searching_course, agree, an_enrolled_student, instructor_of


@pytest.fixture
def meeting(transactional_db, engine, monkeypatch):
    monkeypatch.setattr(photos, "current_engine", lambda: engine)
    return a_searching_course().meetings.create(title="Lecture")


def upload(client, meeting, *contents):
    files = [SimpleUploadedFile(f"room{n}.jpg", data) for n, data in enumerate(contents)]
    return client.post(reverse("teaching:upload-photo", args=[meeting.pk]), {"photos": files}, follow=True)


def sideways_photo(people):
    """A row of people, saved as a phone held upright saves it."""
    row, saved, exif = Image.new("RGB", (240 * len(people), 240)), io.BytesIO(), Image.Exif()
    for n, person in enumerate(people):
        row.paste(Image.open(person.bare[0]).resize((240, 240)), (240 * n, 0))
    exif[ExifTags.Base.Orientation] = 6
    row.rotate(90, expand=True).save(saved, "JPEG", exif=exif)
    return saved.getvalue()


def blank_photo():
    Image.new("RGB", (64, 48)).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def stored(tmp_path):
    return {path for path in tmp_path.rglob("*") if path.is_file()}


def test_a_hall_of_forty_is_named_with_no_wrong_name(engine):
    room = compose(
        engine, london(needs.shared_faces()) + mfr2(needs.shared_faces()), 0, masks=12, strangers=8, absent=5
    )
    crowd = Crowd(DEFAULT_POLICY, {each.name: gallery_of(engine, each.enrolment) for each in room.roster})
    counts = tally(room, crowd.identify(engine, read_photo(room.jpeg)))
    assert counts["found"] == 40
    assert counts["wrong"] == counts["strangers named"] == 0
    assert counts["bare named"] >= counts["bare"] - 1
    assert counts["masked named"] > counts["masked"] / 2


def test_only_consenting_students_of_the_course_are_named_and_only_corrected_names_are_recorded(
    meeting, engine, tmp_path
):
    course, people = meeting.course, london(needs.shared_faces())[:4]
    homes = [course, course, course, a_course(course.platform)]
    named, cleared, unasked, _ = (
        an_enrolled_student(home, gallery_of(engine, person.enrolment))
        for home, person in zip(homes, people, strict=True)
    )
    set_switches(course.platform, None, room_photos=True, duplicate_search=False)
    for person in course.platform.persons.exclude(pk=unasked.pk):
        agree(person)
    before, client = stored(tmp_path), instructor_of(course)

    page = upload(client, meeting, sideways_photo(people))
    assert [field.value() for field in page.context["form"]] == [named.name, cleared.name, None, None]
    assert not meeting.presences.exists()
    [kept] = stored(tmp_path) - before
    assert b"JFIF" not in kept.read_bytes()

    url = page.redirect_chain[-1][0]
    assert "Another face has this name" in client.post(url, {"face1": named.name, "face2": named.name}).text
    assert "from the list" in client.post(url, {"face1": "Nobody"}).text
    client.post(url, {"face1": named.name, "face2": "", "face3": f" {unasked.name.upper()}"})
    assert dict(meeting.presences.values_list("person", "way")) == {named.pk: "photo", unasked.pk: "hand"}
    assert stored(tmp_path) == before
    assert not Sighting.objects.exists()


def test_a_bad_file_is_explained_and_the_next_photo_goes_on(meeting, tmp_path):
    client = instructor_of(meeting.course)
    page = upload(client, meeting, b"not a photo", blank_photo())
    assert "not a JPEG, PNG" in page.text
    page = client.post(page.redirect_chain[-1][0], {"discard": ""}, follow=True)
    assert "No face was found" in page.text
    client.post(page.redirect_chain[-1][0], {"discard": ""})
    assert not stored(tmp_path)


def test_uploads_past_a_limit_are_refused_by_name(meeting):
    client = instructor_of(meeting.course)
    assert "larger than 30 MB" in upload(client, meeting, bytes(31 << 20)).text
    assert "At most 20" in upload(client, meeting, *[b"x"] * 21).text
    assert not RoomPhoto.objects.exists()


def test_a_forgotten_draft_is_deleted_within_the_hour(meeting, tmp_path):
    upload(instructor_of(meeting.course), meeting, blank_photo())
    tasks.sweep()
    assert stored(tmp_path)
    RoomPhoto.objects.update(created_at=timezone.now() - timedelta(minutes=56))
    tasks.sweep()
    assert not stored(tmp_path)


def test_switching_off_deletes_drafts_and_refuses_uploads(meeting, tmp_path):
    client = instructor_of(meeting.course)
    upload(client, meeting, blank_photo())
    set_switches(meeting.course.platform, None, room_photos=False, duplicate_search=False)
    assert upload(client, meeting, blank_photo()).status_code == 403
    assert not stored(tmp_path)


def test_namesakes_get_different_labels(db):
    course = a_course()
    people = [a_person(course, name="Same Name", student_number=number) for number in ("1", "2", "", "")]
    labels = list(NamesForm([], people).labels.values())
    assert labels[:2] == ["Same Name (1)", "Same Name (2)"]
    assert len(set(labels)) == 4
