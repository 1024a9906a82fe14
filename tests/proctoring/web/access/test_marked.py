"""Under a made-up language, no page in the access table, no mail and no case file keeps a word of English."""

import re
from contextlib import contextmanager
from datetime import date, timedelta
from html.parser import HTMLParser

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import models, transaction
from django.test.signals import template_rendered
from django.utils import formats, timezone

from proctoring.attempts.models import Allowance, Attempt, Basis, Browser, Message
from proctoring.audit.models import Entry
from proctoring.people.models import Branding, Role
from proctoring.planning.tasks import send_reminders
from proctoring.privacy.announcing import announce
from proctoring.privacy.models import ExpiryWarning, Request
from proctoring.recognition.judging.verdicts import IncidentKind
from proctoring.review import fonts
from proctoring.review.mail import mail_questions
from proctoring.review.tasks import send_digests
from proctoring.workflows import erasure
from proctoring.workflows.alerts import alert_staff
from tests.kit.languages import FOR_ALL, FOR_STUDENTS, pseudo, restarted_with, write_pseudo_languages
from tests.kit.rows import START, a_person, an_attempt, an_exam
from tests.proctoring.planning.office import ExamOffice
from tests.proctoring.web.access.table import PLATFORM_OFFICER, STUDENT, Row, tables
from tests.proctoring.web.access.world import World
from tests.proctoring.web.review.office import Office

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
    return english_among(Words(html).said)


def english_among(texts):
    said = [text for text in texts if re.search("[A-Za-z]{2}", NAMES.sub("", text))]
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


@pytest.mark.django_db
def test_every_word_of_each_mail_is_marked_and_a_students_is_in_their_catalogue(pseudo_languages, settings, mailoutbox):
    settings.SAMEFACE_SENDS_EMAIL, settings.SAMEFACE_LANGUAGE = True, FOR_ALL
    office, planning = Office(email="student@example.org", languages=[FOR_STUDENTS]), ExamOffice()
    office.another_officer(email="officer@example.org")
    User.objects.create(username="root", email="administrator@example.org", is_staff=True)
    a_person(planning.course, Role.INSTRUCTOR, email="instructor@example.org")
    planning.student("student", languages=[FOR_STUDENTS])
    Branding.objects.create(platform=planning.platform, support="help@example.org")
    unchecked, long_ago = (
        an_attempt(an_exam(planning.course), basis=Basis.DECLINED),
        timezone.now() - timedelta(hours=1),
    )
    sitting = an_attempt(unchecked.exam, basis=None, ended_at=None)
    Browser.objects.create(attempt=sitting, device="test", seen_at=timezone.now())
    Message.objects.create(attempt=sitting, kind=Message.Kind.REQUEST, text="Help", open=True)
    Message.objects.update(at=long_ago)
    ExpiryWarning.objects.create(attempt=office.attempt)
    erasure.ask(leaver := Office().person, Request.Kind.ERASURE, leaver)

    with restarted_with(SAMEFACE_LOCALE=pseudo_languages), templates_drawn() as drawn:
        send_digests()
        office.decide("asked")
        planning.remind()
        for job in (mail_questions, send_reminders, alert_staff, announce):
            job()

    folder = settings.TEMPLATES[0]["DIRS"][0]
    assert {it.relative_to(folder).as_posix() for it in folder.rglob("*.txt")} - drawn == {"privacy/export.txt"}
    assert {mail.to[0].partition("@")[0] for mail in mailoutbox} == {
        "student",
        "officer",
        "instructor",
        "administrator",
    }
    assert list(english_among(line for mail in mailoutbox for line in [mail.subject, *mail.body.splitlines()])) == []


@contextmanager
def templates_drawn():
    names = set()

    def note(template, **more):
        names.add(template.name)

    template_rendered.connect(note)
    yield names
    template_rendered.disconnect(note)


@pytest.mark.django_db
@pytest.mark.parametrize(("reader", "route", "language"), [("student", "own-", FOR_STUDENTS), ("officer", "", FOR_ALL)])
def test_every_word_of_a_case_file_is_marked(pseudo_languages, settings, monkeypatch, reader, route, language):
    """Read as it goes to be set: on the page, names are broken over lines."""
    office, said = Office(), []
    office.decide("asked")
    office.reply(incident=office.incident.pk)
    an_eventful(office.attempt)
    monkeypatch.setattr(fonts, "legible", lambda text: said.append(fonts.INVISIBLE.sub("", text)) or text)
    settings.SAMEFACE_LANGUAGE = language
    with restarted_with(SAMEFACE_LOCALE=pseudo_languages):
        assert getattr(office, reader).get(office.url(f"{route}case-file")).content.startswith(b"%PDF")
    assert pseudo("How often the engine is wrong") in said
    assert list(english_among(text.replace("sface", "") for text in said)) == []


def an_eventful(attempt):
    """With every kind of incident, and whatever else adds a sentence to its record."""
    for number, kind in enumerate(IncidentKind):
        attempt.incidents.create(kind=kind, start=START + number, raised=START + number, end=START + 9, late=True)
    attempt.checks.create(passed=False, refusal="wrong_turn")
    attempt.messages.create(kind=Message.Kind.REQUEST, text="Help")
    attempt.sittings.update(cameras=[[START, "Камера"]], own_face_at=timezone.now())
    cautions = dict.fromkeys(["abandoned", "opened_to_all", "saved_elsewhere", "other_browser", "staged"], True)
    Attempt.objects.update(allowances=Allowance.values, **cautions)
