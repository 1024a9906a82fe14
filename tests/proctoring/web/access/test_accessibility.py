"""axe-core on every page in the access table, as served: scripts are left to the browser tests."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.staticfiles import finders

from tests.kit.browser import LAPTOP, PATIENCE_MS, PHONE, chromium, shot
from tests.proctoring.web.access.pages import pages_of
from tests.proctoring.web.access.table import tables
from tests.proctoring.web.access.world import JPEG


@pytest.mark.django_db
@pytest.mark.parametrize("rows", [pytest.param(rows, id=name) for name, rows in tables().items()])
def test_axe_finds_no_violation_and_no_page_is_wider_than_a_phone(rows):
    pages, found = pages_of(rows), []

    def serve(route):
        path, kind = urlsplit(route.request.url).path[1:], route.request.resource_type
        if not path:
            route.fulfill(body="", content_type="text/html")
        elif kind != "script" and path.startswith("static/") and (file := finders.find(path.removeprefix("static/"))):
            route.fulfill(path=Path(file))
        else:
            route.fulfill(body=JPEG) if kind == "image" else route.fulfill(status=204)

    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.route("**/*", serve)
        page.goto("http://localhost/", timeout=PATIENCE_MS)
        page.evaluate(Axe().axe_script)  # once: it outlasts each change of content
        for name, html in pages.items():
            page.set_content(html.decode(), timeout=PATIENCE_MS)
            for violation in page.evaluate("axe.run({resultTypes: ['violations']}).then(found => found.violations)"):
                found.append(f"{name}: {violation['help']}: {[node['html'][:120] for node in violation['nodes'][:3]]}")
            shot(page, name)
            page.set_viewport_size(PHONE)
            if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
                found.append(f"{name}: scrolls sideways on a phone")
            shot(page, name)
            page.set_viewport_size(LAPTOP)
    assert not found, "\n".join(found)
