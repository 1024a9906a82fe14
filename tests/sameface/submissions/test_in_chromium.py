"""Sending a form again, and Enter, in a browser with scripts off."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.kit.browser import press
from tests.kit.servers import embedded_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with embedded_server(tmp_path_factory.mktemp("forms")) as server:
        server.session, server.photo = server.ask("""
            from tests.kit.rows import a_person, signed_in
            from tests.proctoring.rooms.scenes import a_searching_course
            course = a_searching_course()
            a_person(course, name="Ada")
            officer, meeting = a_person(course, None, "officer"), course.meetings.create(title="Lecture")
            from proctoring.vault import files
            from tests.proctoring.web.access.world import JPEG
            labelled = {"state": "labelled", "image": files.save(JPEG), "width": 320, "height": 240}
            photo = meeting.photos.create(uploaded_by=officer, **labelled)
            photo.sightings.create(box=[20, 20, 60, 80])
            answer = signed_in(officer).session.session_key, f"/meetings/{meeting.pk}/photos/{photo.pk}/"
        """)
        yield server


@pytest.fixture
def page(new_page, server):
    page = new_page(java_script_enabled=False)
    page.context.add_cookies([{"name": "sameface_session", "value": server.session, "url": server.url}])
    return page


def test_enter_in_a_photos_name_field_records_nothing(page, server):
    page.goto(server.url + server.photo)
    posts = []
    page.on("request", lambda request: posts.append(request) if request.method == "POST" else None)
    page.get_by_label("Face 1", exact=True).fill("Ad")
    page.keyboard.press("Enter")
    page.keyboard.type("a")
    press(page, "Record as present")
    expect(page.get_by_role("row", name="Ada")).to_contain_text("Ticked by staff")
    assert len(posts) == 1


def test_a_form_that_the_browser_sends_again_makes_one_token_and_still_shows_it(page, server):
    page.goto(server.url + reverse("review:tokens"))
    page.get_by_label("What it is for").fill("Export")
    press(page, "Make the token")
    secret = page.locator(".secret").inner_text()
    assert page.reload().request.method == "POST"
    expect(page.locator(".secret")).to_have_text(secret)
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
