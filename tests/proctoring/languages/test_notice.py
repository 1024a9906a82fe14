"""The notice has one version in several languages, and the record keeps the words that each student saw."""

import pytest
from django.urls import reverse

from proctoring.enrolment.consent import has_consented, latest_answer
from proctoring.enrolment.models import Notice, Wording
from proctoring.people.models import Platform, Role
from proctoring.workflows.consent import notice_in_force
from tests.kit.administrator import administrator_client
from tests.kit.rows import a_course, a_person, signed_in

DAYS = {f"{name}_days": days for name, days in [("clear", 30), ("closed", 90), ("unopened", 365), ("enrolment", 365)]}
DAYS |= {"record_days": 730, "audit_days": 730}


@pytest.fixture
def course(db):
    return a_course()


def reads(course, language):
    person = a_person(course, languages=[language])
    client = signed_in(person, course, Role.STUDENT)
    return person, client, client.get(reverse("student:data")).context["wording"]


def agrees(course, language):
    person, client, wording = reads(course, language)
    client.post(reverse("student:agree"), {"wording": wording.pk})
    return person, client


def save(course, change, language="en", **fields):
    url = reverse("administration:platform", args=[course.platform_id])
    client = administrator_client(headers={"Accept-Language": language})
    opening = client.get(url).context["privacy"].initial["own_words"]
    assert client.post(url, {"change": change, "own_words": opening, **DAYS, **fields}).status_code == 302
    return notice_in_force(course.platform).version


def test_saving_in_another_language_asks_nobody_again(course):
    person, _ = agrees(course, "en")
    assert [save(course, change, "es") for change in ("privacy", "identity", "searches", "openings")] == [1] * 4
    assert has_consented(person)
    assert save(course, "privacy", "es", clear_days=14) == 2
    assert "kept for 14 days" in notice_in_force(course.platform).text


def test_each_answer_keeps_its_own_words_through_a_change_of_language(course):
    (english, _), (spanish, client) = agrees(course, "en"), agrees(course, "es-MX")
    assert latest_answer(english).notice == latest_answer(spanish).notice
    assert latest_answer(english).wording.text == notice_in_force(course.platform).text
    seen = latest_answer(spanish).wording
    assert (seen.language, "30 días" in seen.text) == ("es", True)
    client.post(reverse("language"), {"language": "en-gb"})
    page = client.get(reverse("student:data")).text
    assert has_consented(spanish)
    assert "30 días" in page.partition("The words that you agreed to")[2]


def test_words_of_another_platform_or_an_older_version_are_no_answer(course):
    person, client, old = reads(course, "es")
    save(course, "privacy", clear_days=14)
    for wording in (old, reads(a_course(), "es")[2]):
        client.post(reverse("student:agree"), {"wording": wording.pk})
    assert latest_answer(person) is None


def test_an_own_opening_is_translated_without_a_new_version_and_changed_with_one(course):
    assert save(course, "privacy", own_words="The registry is responsible.") == 2
    untranslated = reads(course, "es")[2].text
    assert untranslated.index("cámara") < untranslated.index("The registry is responsible.")
    assert save(course, "openings", es="Responsable: la secretaría.") == 2
    translated = reads(course, "es")[2].text
    assert translated.startswith("Responsable: la secretaría.")
    assert "registry" not in translated
    assert save(course, "openings", es="Responsable: el rectorado.") == 3
    assert save(course, "openings") == 4


def test_a_first_opening_in_any_language_is_a_new_version_and_reaches_everybody(course):
    assert save(course, "openings", fr="Base légale : le règlement.") == 2
    assert "Base légale" in reads(course, "en")[2].text


def test_new_english_for_the_same_terms_asks_nobody_again(course):
    Platform.objects.update(presence_only=True)
    person, client = agrees(course, "en")
    Notice.objects.update(text="Your face is not recognised.")
    Wording.objects.update(text="Your face is not recognised.")
    assert (save(course, "privacy"), has_consented(person)) == (1, True)
    assert "Your face is not recognised." in client.get(reverse("student:data")).text
    assert "No face recognition is used" in reads(course, "en")[2].text
