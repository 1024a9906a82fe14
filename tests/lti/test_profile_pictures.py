"""A profile picture as the official photo: sent by Moodle's plugin, or fetched from a launch's `picture` claim."""

import base64
import io
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.test import Client
from PIL import Image, ImageDraw

from lti.tasks import fetch_profile_pictures
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import OfficialPhoto, ProfileLookup
from proctoring.people.models import Person
from proctoring.privacy.models import Request
from proctoring.vault import files
from proctoring.workflows import erasure
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.platform_settings import set_identity_sources
from tests import needs
from tests.kit.platform import SigningPlatform
from tests.kit.posing import still
from tests.kit.sitter import STAND_IN, STUDENT, folder_of, gallery_of, portrait_of

pytestmark = pytest.mark.django_db


def photo(face):
    return still(folder_of(face), 2, "centre").read_bytes()


def cartoon(features=True):
    image, png = Image.new("RGB", (512, 512), "#9cd"), io.BytesIO()
    draw = ImageDraw.Draw(image)
    draw.ellipse((60, 400, 452, 700), "#357")
    draw.ellipse((126, 50, 386, 320), "#421")
    draw.ellipse((140, 100, 372, 410), "#eb9")
    for x in (208, 304) if features else ():
        draw.ellipse((x - 24, 218, x + 24, 244), "white")
        draw.ellipse((x - 11, 220, x + 11, 242), "#321")
        draw.line((x - 28, 202, x + 28, 202), "#421", 8)
        draw.line((256, 250, 244, 300, 268, 302), "#b75", 5)
        draw.ellipse((216, 334, 296, 356), "#b55")
    image.save(png, "PNG")
    return png.getvalue()


class Site(SigningPlatform):
    def trusts(self, on=True):
        set_identity_sources(self.platform, None, trusts_profile_pictures=on)

    def enrols(self, **claims):
        self.launch(Client(), claims)
        self.student = Person.objects.get(subject="student-1")
        enrol(self.student, gallery_of(STUDENT), portrait_of(STUDENT))

    def wanted(self):
        return self.report("poll").json()["pictures"]

    def sends(self, picture, changeable=False):
        assert self.report("picture", picture=base64.b64encode(picture).decode(), changeable=changeable).json() == {}
        return self.standing

    @property
    def standing(self):
        return usable_enrolment(self.student).status, [lookup.outcome for lookup in ProfileLookup.objects.all()]


@pytest.fixture
def site(settings):
    settings.SAMEFACE_MODELS = needs.model_folder()
    return Site()


def test_a_picture_confirms_only_while_the_administrator_trusts_them(site):
    site.enrols()
    assert (site.wanted(), site.sends(photo(STUDENT))) == ([], ("unconfirmed", []))
    for _ in range(2):
        site.trusts()
        assert (site.wanted(), site.sends(photo(STUDENT)), site.wanted()) == (
            ["student-1"],
            ("confirmed", ["stored"]),
            [],
        )
        site.trusts(False)
        assert site.standing == ("unconfirmed", [])
    erasure.ask(site.student, Request.Kind.ERASURE, None)
    assert not OfficialPhoto.objects.exists()


def test_no_other_picture_confirms_and_only_a_photo_is_kept(site):
    site.trusts()
    site.enrols()
    assert site.sends(photo(STUDENT), changeable=True) == ("unconfirmed", ["changeable"])
    for picture in (b"", b"<svg/>", cartoon(), cartoon(features=False), photo(STAND_IN)):
        assert not OfficialPhoto.objects.exists()
        ProfileLookup.objects.update(at=None)
        assert site.sends(picture) == ("unconfirmed", ["stored" if picture == photo(STAND_IN) else "no_photo"])


def test_no_picture_is_asked_for_before_enrolment_or_beside_an_imported_photo(site):
    site.trusts()
    site.launch(Client())
    assert site.wanted() == []
    site.enrols()
    Person.objects.update(student_number="S1")
    site.platform.official_photos.create(student_number="s1", image=files.save(photo(STUDENT)))
    assert site.wanted() == []


def test_a_claim_is_fetched_later_and_never_from_gravatar(site, tmp_path, monkeypatch):
    (tmp_path / "me.jpg").write_bytes(photo(STUDENT))
    site.trusts()
    site.enrols()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name, standing in [("gone.jpg", ("unconfirmed", ["failed"])), ("me.jpg", ("confirmed", ["stored"]))]:
            site.launch(Client(), {"picture": f"http://127.0.0.1:{server.server_port}/{name}"})
            assert site.standing[0] == "unconfirmed"
            fetch_profile_pictures()
            assert site.standing == standing
        server.shutdown()
    for on in (False, True):
        site.trusts(on)
    monkeypatch.setattr("lti.outbound.Session.request", lambda *args, **options: pytest.fail("It was fetched"))
    site.launch(Client(), {"picture": "https://secure.gravatar.com/avatar/0"})
    fetch_profile_pictures()
    assert site.standing == ("unconfirmed", ["changeable"])
