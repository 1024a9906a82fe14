"""What is logged or exported does not depend on the language of whoever did it."""

import io
import json
from zipfile import ZipFile

import pytest
from django.urls import reverse
from PIL import Image

from proctoring.audit.models import Action, Entry
from proctoring.languages.foreign import BAD_PHOTOS
from proctoring.people.models import Person
from proctoring.people.visitors import Visitor
from proctoring.recognition.vision.images import BadImage, read_photo
from proctoring.review.tokens import make_token
from tests.proctoring.web.review.office import Office, a_jpeg


@pytest.fixture
def office(db):
    return Office()


def everybody_reads(language, zone=""):
    Person.objects.update(chosen_language=language, lms_zone=zone)


def test_an_entry_is_read_in_its_readers_language_and_not_its_actors(office):
    everybody_reads("ar")
    office.student.get(office.url("own-picture", office.frame.pk))
    everybody_reads("es")
    office.decide("cleared")
    assert list(Entry.objects.order_by("pk").values_list("action", "detail")) == [
        (Action.VIEWED_FACE, "During"),
        (Action.DECIDED, "Cleared"),
    ]
    assert "Durante" in office.officer.get(reverse("review:audit")).text
    everybody_reads("en-gb")
    assert "During" in office.officer.get(reverse("review:audit")).text


def test_a_spreadsheet_and_the_api_are_the_same_in_every_language_and_zone(office):
    person = office.officer.person
    bearer = {"Authorization": f"Bearer {make_token(person, Visitor(person), 'Any', 'read', None, 7)}"}
    urls = [reverse("review:results", args=[office.exam.pk, "csv"]), reverse("review:api-attempts-list")]
    before = [office.officer.get(url, headers=bearer).content for url in urls]
    everybody_reads("es", "America/Bogota")
    assert [office.officer.get(url, headers=bearer | {"Accept-Language": "es"}).content for url in urls] == before
    assert b"Student number" in before[0]
    assert b"+00:00" in before[0]
    assert "Flags upheld" in office.officer.get(reverse("review:period-file", args=["csv"])).text


def test_a_persons_export_has_the_same_keys_and_a_guide_in_their_language(office):
    def exported():
        archive = ZipFile(io.BytesIO(office.student.post(reverse("student:export")).content))
        return set(json.loads(archive.read("data.json"))), archive.read("README.txt").decode()

    exported()  # which is itself logged
    keys, _guide = exported()
    everybody_reads("es")
    assert exported()[0] == keys
    assert "conservaba" in exported()[1]


def test_each_reason_for_refusing_a_photo_is_in_the_catalogue():
    huge, said = io.BytesIO(), []
    Image.new("1", (9000, 9000)).save(huge, "PNG")
    for data in (bytes(31 << 20), huge.getvalue(), b"%PDF", a_jpeg()[:700]):
        with pytest.raises(BadImage) as error:
            read_photo(data)
        said.append(str(error.value))
    assert tuple(said) == BAD_PHOTOS
