import time

import pytest
from django.urls import reverse

from proctoring.attempts.models import Outage
from proctoring.audit.models import Entry
from proctoring.people.models import Grant, Role
from proctoring.people.visitors import Right, Visitor
from tests.kit.administrator import administrator_client
from tests.kit.rows import a_course, a_person

pytestmark = pytest.mark.django_db


@pytest.fixture
def client():
    return administrator_client()


def test_a_grant_holds_for_its_course_until_revoked_and_both_are_logged(client):
    course = a_course()
    other, person = a_course(course.platform), a_person(course, Role.INSTRUCTOR)
    for _ in range(2):
        client.post(reverse("administration:grant", args=[person.pk]), {"kind": "officer", "scope": course.pk})
    assert [Visitor(person).may(Right.DECIDE, each) for each in (course, other)] == [True, False]
    client.post(reverse("administration:revoke", args=[Grant.objects.get().pk]))
    assert not Visitor(person).has(Right.DECIDE)
    assert list(Entry.objects.order_by("pk").values_list("account", "subject", "action", "detail")) == [
        (client.account.pk, person.pk, verb, "Integrity officer for A course") for verb in ("granted", "revoked")
    ]


def test_a_grant_needs_a_scope_within_the_persons_platform(client):
    person = a_person(a_course())
    for scope in ("", a_course().pk, "\0"):
        page = client.post(reverse("administration:grant", args=[person.pk]), {"kind": "officer", "scope": scope})
        assert "scope" in page.context["form"].errors
    assert not Grant.objects.exists()


@pytest.mark.parametrize("query", ["lovelace", "Lovelace, Ada", " ADA@example.org ", "s123"])
def test_people_are_found_as_one_would_type_them(client, query):
    course = a_course()
    wanted = a_person(course, name="Ada Lovelace", email="ada@example.org", student_number="S123")
    officer = a_person(course, grant=Grant.Kind.OFFICER)
    assert list(client.get("/manage/grants/", {"q": query}).context["page"]) == [wanted]
    assert list(client.get("/manage/grants/").context["page"]) == [officer]


def save(client, platform, origins):
    fields = {"change": "site", "name": platform.name, "origins": origins}
    page = client.post(reverse("administration:platform", args=[platform.pk]), fields)
    platform.refresh_from_db()
    return page


def test_pasted_addresses_become_the_origins_that_may_frame_us(client):
    platform = a_course().platform
    save(
        client,
        platform,
        "HTTPS://Moodle.example.edu:443/my/?x=1\r\n\r\n canvas.example.edu, https://a.example.edu:8443",
    )
    origins = ["https://a.example.edu:8443", "https://canvas.example.edu", "https://moodle.example.edu"]
    assert platform.origins == origins
    assert client.get("/nowhere/")["Content-Security-Policy"].endswith(f"frame-ancestors 'self' {' '.join(origins)}")
    save(client, platform, "\n".join(origins))
    assert Entry.objects.get().changes == [
        {"label": "Addresses of the platform", "old": "https://lms.example.org", "new": ", ".join(origins)}
    ]


@pytest.mark.parametrize(
    "typed",
    ["", ",", "*", "https://*.example.edu", "http://example.edu", "https://a.edu; script-src *", "https://u@a.edu"],
)
def test_an_address_that_would_weaken_the_policy_is_refused(client, typed):
    platform = a_course().platform
    assert "origins" in save(client, platform, typed).context["form"].errors
    assert platform.origins == ["https://lms.example.org"]


def test_the_status_page_puts_faults_first_and_lists_outages(client, settings, tmp_path):
    settings.SAMEFACE_MODELS = tmp_path
    Outage.objects.create(start=int(time.time()) - 100, end=int(time.time()) - 10)
    page = client.get("/manage/")
    assert "Weights" in [finding.part for finding in page.context["findings"][: page.context["faults"]]]
    assert "<code>sameface models</code>" in page.text
    assert "1 min 30 s" in page.text
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
