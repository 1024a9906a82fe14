"""Whose language and time zone a launch and a class list bring."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from lti import claims as names
from lti.adapters.standard import StandardAdapter
from proctoring.languages.readers import Reader, match
from proctoring.people.models import Person
from tests.kit.platform import SigningPlatform

pytestmark = pytest.mark.django_db

BOGOTA, CAIRO = "America/Bogota", "Africa/Cairo"


@pytest.fixture
def lms():
    return SigningPlatform()


def saying(locale, zone="", **custom):
    return {names.PRESENTATION: {"locale": locale}, names.CUSTOM: {"sameface_zone": zone, **custom}}


def browser(languages):
    return Client(headers={"Accept-Language": languages})


def language_shown(client):
    """Somebody who is logged in as another is refused this page, in their own language."""
    return client.get("/practise/")["Content-Language"]


@pytest.mark.parametrize(
    ("launch", "accepted", "shown"),
    [
        (saying("es"), "en-GB,en", "es"),
        (saying("en"), "es", "en"),
        (saying("es_mx"), "en", "es-mx"),
        ({"locale": "es"}, "en", "es"),
        ({}, "mi,es;q=0.8,en;q=0.5", "es"),
        (saying("mi"), "es", "es"),
        (saying("../es"), "en", "en"),
        (saying(["es"]), "mi", "en"),
    ],
)
def test_the_launchs_language_comes_first_and_then_the_browsers(lms, launch, accepted, shown):
    lms.launch(client := browser(accepted), launch)
    assert language_shown(client).startswith(shown)
    assert Person.objects.get().reader().tag.startswith(shown)


@pytest.mark.parametrize(
    ("tags", "language"),
    [
        ("pt_br pt-br pt-BR pt", "pt-br"),
        ("zh_cn zh-cn zh-Hans zh-tw", "zh-hans"),
        ("de_du de-du de_kids de-CH", "de"),
        ("es_mx_kids es-mx es-ES", "es"),
        ("fr-ca fr-CA", "fr"),
        ("en-us en-ar en-AU-x-unimelb", "en"),
    ],
)
def test_moodles_and_canvass_codes_find_their_language(tags, language):
    assert {match(tag, ("en", "es", "pt-br", "fr", "de", "zh-hans"))[0] for tag in tags.split()} == {language}


@pytest.mark.parametrize("nothing", ["", "$Person.address.timezone", "99", None, "../UTC"])
def test_a_zone_that_the_platform_did_not_fill_in_changes_nothing(lms, client, nothing):
    assert StandardAdapter().tool_configuration()["custom_parameters"] == {"sameface_zone": "$Person.address.timezone"}
    for zone, kept in [(nothing, ""), (BOGOTA, BOGOTA), (nothing, BOGOTA), (CAIRO, CAIRO)]:
        assert lms.launch(client, saying("es", zone)).status_code == 302
        assert Person.objects.get().reader().zone == kept


def test_logging_in_as_a_student_changes_nothing_of_theirs(lms):
    lms.launch(browser("es"), saying("es", BOGOTA))
    theirs = Person.objects.values("languages", "chosen_language", "lms_zone", "browser_zone")
    before = theirs.get()
    lms.launch(client := browser("de"), saying("en", CAIRO, sameface_acting="true"))
    assert language_shown(client).startswith("en")
    assert client.post("/language/", {"language": "es"}).status_code == 302
    assert client.post("/zone/", {"zone": CAIRO}).status_code == 204
    assert (language_shown(client), theirs.get()) == ("es", before)


def test_a_class_list_tells_of_those_who_never_came_and_yields_to_a_launch(lms, client):
    lms.report("students", students={"student-1": {"name": "Listed by an older plugin"}})
    students = {subject: {"locale": "es", "zone": BOGOTA} for subject in ("student-1", "student-2")}
    students["student-3"] = {"locale": {"es": 1}, "zone": "99"}
    lms.report("students", students=students)
    assert Person.objects.get(subject="student-1").reader() == Reader("es", "es", BOGOTA)
    lms.launch(client, saying("en", CAIRO))
    lms.report("students", students=students)
    known = Person.objects.order_by("subject").values_list("languages", "lms_zone")
    assert list(known) == [(["en"], CAIRO), (["es"], BOGOTA), ([], "")]


def test_a_class_lists_languages_and_zones_cost_no_query_for_each_student(lms):
    def queries(count):
        students = {f"{count}-{n}": {"locale": f"es-{n}", "zone": f"Etc/GMT+{n % 12}"} for n in range(count)}
        with CaptureQueriesContext(connection) as made:
            assert lms.report("students", students=students).status_code == 200
        return len(made)

    queries(1)
    assert queries(2) == queries(40)
    assert not Person.objects.filter(lms_zone="").exists()
