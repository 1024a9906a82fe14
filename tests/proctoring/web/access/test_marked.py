"""Under a made-up language, no page in the access table keeps a word of English."""

import re
from datetime import date
from html.parser import HTMLParser

import pytest
from django.apps import apps
from django.db import models, transaction
from django.utils import formats

from proctoring.audit.models import Entry
from tests.kit.languages import FOR_ALL, FOR_STUDENTS, restarted_with, write_pseudo_languages
from tests.proctoring.web.access.table import PLATFORM_OFFICER, STUDENT, Row, tables
from tests.proctoring.web.access.world import World

READ_ALOUD = {"alt", "title", "placeholder", "aria-label", "data-label"}
NOT_PROSE = {"script", "style", "code", "kbd", "pre", "textarea"}
NAMES = re.compile(
    r"Sameface|Moodle|Canvas|UTC|PDF|CSV|XLSX|JSON|SQLite|SHA-256|Practice course|Demo \w+|\S*(://|@)\S*|\b[0-9a-f-]{12,}\b"
)
TYPED = {
    "name",
    "title",
    "subject",
    "file_name",
    "student_number",
    "username",
    "reason",
    "how",
    "text",
    "lms_id",
    "client_id",
}
"""Fields that hold what a person or an LMS wrote, which no language changes."""


class Words(HTMLParser):
    """What a page says, but for what it marks as being in another language."""

    def __init__(self, html):
        super().__init__()
        self.said, self._passed_over = [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        is_foreign = tag != "html" and ("lang" in attributes or attributes.get("translate") == "no")
        if not self._passed_over and (tag in NOT_PROSE or is_foreign):
            self._passed_over = tag
        for name, value in attributes.items():
            # Scripts take their sentences from the page.
            if value and (name in READ_ALOUD or (name.startswith("data-") and re.match("[A-Z][a-z]+ ", value))):
                self.said.append(re.sub(r"\{\w+\}", "", value))

    def handle_endtag(self, tag):
        if tag == self._passed_over:
            self._passed_over = None

    def handle_data(self, data):
        if not self._passed_over:
            self.said.append(data)


def typed_by_people():
    found = set()
    for model in apps.get_models():
        is_ours = model._meta.app_label not in {"auth", "contenttypes"} or model.__name__ == "User"
        texts = (it for it in model._meta.concrete_fields if isinstance(it, models.CharField | models.TextField))
        if (
            is_ours
            and model.__name__ not in {"Notice", "Wording"}
            and (names := [it.name for it in texts if it.name in TYPED])
        ):
            found.update(*model._base_manager.values_list(*names))
    return sorted(filter(None, found), key=len, reverse=True)


def english_in(html):
    said = [text for text in Words(html).said if re.search("[A-Za-z]{2}", NAMES.sub("", text))]
    typed = typed_by_people() if said else []
    for text in said:
        rest = text
        for each in typed:
            rest = "" if rest.endswith("…") and each.startswith(rest[:-1]) else rest.replace(each, "")
        if re.search("[A-Za-z]{2}", NAMES.sub("", rest)):
            yield " ".join(text.split())[:100]


def logged_in_one_language():
    """An entry is kept in English, whoever acted, and wholly in each other language of staff."""
    for entry in Entry.objects.exclude(detail="", changes=[]):
        yield from re.findall(".*[а-я].*", f"{entry.detail} {entry.changes}")
        if said := entry.translations.get(FOR_ALL):
            yield from english_in(f"<p>{said['detail']}<p>{'<p>'.join(it['label'] for it in said['changes'])}")


@pytest.fixture(scope="session")
def pseudo_languages(tmp_path_factory):
    return write_pseudo_languages(tmp_path_factory.mktemp("locale"))


@pytest.fixture(autouse=True)
def _no_time_is_left_to_django(monkeypatch):
    """Its formats name no zone. The filters in `templatetags/times.py` do."""

    def localize(value, use_l10n=None):
        assert not isinstance(value, date), "A time reached a page without a filter."
        return formats.localize(value, use_l10n)

    monkeypatch.setattr("django.template.base.localize", localize)


def test_no_template_spells_out_a_format_for_times(settings):
    templates = settings.TEMPLATES[0]["DIRS"][0].rglob("*.*")
    assert [file.name for file in templates if re.search(r"\|(date|time)\b|{% now", file.read_text())] == []


def test_the_search_finds_unmarked_text_and_passes_a_name(db):
    html = '<p title="Close it">Сохранить Save</p><b>Sameface</b><i lang="en">English</i><a data-x="Try again">'
    assert list(english_in(html)) == ["Close it", "Сохранить Save", "Try again"]


@pytest.mark.django_db
@pytest.mark.parametrize("rows", [pytest.param(rows, id=name) for name, rows in tables().items()])
def test_every_word_of_a_page_is_marked_and_a_students_is_in_their_catalogue(rows, pseudo_languages, settings):
    world, found = World(), {}
    with restarted_with(SAMEFACE_LOCALE=pseudo_languages):
        for row in (row for row in rows if isinstance(row, Row)):
            for caller in sorted(row.allowed & (STUDENT | PLATFORM_OFFICER)) or sorted(row.allowed)[:1]:
                # A page that has no words in the students' language is for staff.
                for language in (FOR_STUDENTS, FOR_ALL) if caller in STUDENT else (FOR_ALL,):
                    settings.SAMEFACE_LANGUAGE = language
                    with transaction.atomic():
                        answer = world.call(row, caller)
                        html = answer.getvalue().decode(errors="ignore")
                        if answer.exc_info:  # the page of a failure is translated, and would pass
                            found[f"{row.route} failed"] = repr(answer.exc_info[1])
                        is_in_it = f'<html lang="{language}"' in html
                        found |= dict.fromkeys(english_in(html) if is_in_it else [], f"{row.route}, as {caller}")
                        found |= dict.fromkeys(logged_in_one_language(), f"The audit entry of {row.route}")
                        transaction.set_rollback(True)
                    if is_in_it or "<html" not in html:
                        break
                else:
                    found[row.route] = "Wholly in English"
    assert not found, "\n".join(f"{page}: {text}" for text, page in found.items())
