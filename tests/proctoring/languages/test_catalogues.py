"""The shipped catalogues are whole, and an institution can correct them or add one."""

import io

import pytest
from babel.messages import Message
from django.core.management import CommandError, call_command
from django.utils.translation import gettext, ngettext
from hypothesis import given
from hypothesis import strategies as st

from proctoring.languages.catalogues import SHIPPED, STAFF, STUDENT, BadCatalogue, languages, verify_own_catalogues
from proctoring.languages.placeholders import fault_in
from proctoring.languages.readers import Reader
from sameface.translating.upkeep import faults
from tests.kit.languages import marked, pseudo

FOR_STUDENTS = ["es", "pt_BR", "fr", "de", "id", "ar", "zh_Hans"]


@pytest.mark.parametrize(("language", "audience"), [*((it, STUDENT) for it in FOR_STUDENTS), ("es", STAFF)])
def test_no_string_is_untranslated_outdated_or_broken(language, audience):
    file = SHIPPED / language / f"{audience}.po"
    assert list(faults(file, marked()[audience])) == [], "Run `python manage.py catalogues --shipped`."
    assert "Model-translated" in file.read_text().partition("msgid")[0]


def test_a_string_that_is_new_changed_or_doubted_is_named(own_catalogues, tmp_path):
    own_catalogues("nl", {"I agree": "Akkoord", "I agree!": "Akkoord!", "Camera on": "Camera %s"})
    found = list(faults(tmp_path / "nl/student.po", marked()[STUDENT]))
    assert {"Outdated: 'I agree!'", "Untranslated: 'I do not agree'"} < set(found)
    assert "Untranslated: 'I agree'" not in found
    assert any("“Camera %s” must keep" in fault for fault in found)


@pytest.mark.parametrize(
    ("english", "translated"),
    [
        ("Hello %(name)s", "Hola %(nombre)s"),
        ("Hello %(name)s", "Hola"),
        ("Hello %(name)s", "Hola %(name)"),
        ("%s of %d", "%d de %s"),
        ("Number {place}", "Número {lugar}"),
        ("Close", 'Cerrar" onclick="x'),
        ("Press <kbd>j</kbd>", "Pulsa <kbd>j"),
        ("%(count)d a day", "%(count)d al día, el 5%"),
        (("%d day", "%d days"), ("un día", "%d días")),
        (("%(count)d day", "%(count)d days"), ("un día", "días")),
        (("%(count)d day", "%(count)d days"), ("%(count)d días",)),
    ],
)
def test_a_translation_that_would_break_its_page_is_a_fault(english, translated):
    assert fault_in(Message(english, translated), 2)


@given(st.lists(st.sampled_from(["word ", "%(name)s", "%(count)d", "{place}", "<b>", "</b>", "“", "%%"]), min_size=1))
def test_a_translation_that_keeps_every_placeholder_is_no_fault(parts):
    assert not fault_in(Message("".join(parts), pseudo("".join(parts))), 2)


def test_an_institution_corrects_one_string_and_a_broken_correction_is_passed_over(own_catalogues):
    own_catalogues("es", {"I agree": "Doy mi conformidad", "Recorded: %s.": "Anotado: %d.", "I do not agree": ""})
    with Reader.of(["es-AR"]).reading():
        assert gettext("I agree") == "Doy mi conformidad"
        assert gettext("I do not agree") not in {"", "I do not agree"}
        assert "x" in gettext("Recorded: %s.") % "x"
        assert [ngettext("%(count)d day", "%(count)d days", n)[-4:] for n in (1, 2)] == [" día", "días"]


@pytest.mark.parametrize(("language", "isolated"), [("ar", True), ("he", True), ("de", False)])
def test_what_people_typed_keeps_its_order_in_a_sentence_that_runs_right_to_left(own_catalogues, language, isolated):
    own_catalogues("he", {"Student number %(number)s": "מספר %(number)s"})
    with Reader.of([language]).reading():
        said = gettext("Student number %(number)s") % {"number": "24-001"}
    assert said.endswith("\u206824-001\u2069" if isolated else " 24-001")


@pytest.mark.parametrize(("folder", "tag"), [("es_MX", "es-mx"), ("pt", "pt"), ("zh_Hant", "zh-tw")])
def test_a_variety_keeps_our_words_where_it_has_none_whoever_reads_first(own_catalogues, folder, tag):
    own_catalogues(folder, {"I agree": "Ours", "I do not agree": ""})
    for audience in (STUDENT, STAFF, STUDENT):
        with Reader.of([tag], audience=audience).reading():
            said = gettext("I agree"), gettext("I do not agree")
        assert audience == STAFF or (said[0], said[1].startswith("I do")) == ("Ours", False)
    with Reader.of([{"pt": "pt-br", "zh-tw": "zh-cn"}.get(tag, "es")]).reading():
        assert gettext("I agree") != "Ours"


def test_an_institution_adds_a_language_with_the_command_and_an_editor(own_catalogues, tmp_path, monkeypatch):
    monkeypatch.setattr("sameface.management.commands.catalogues.marked_strings", marked)
    call_command("catalogues", "nl", stdout=io.StringIO())
    file = tmp_path / "nl/student.po"
    file.write_text(file.read_text().replace('msgid "I agree"\nmsgstr ""', 'msgid "I agree"\nmsgstr "Akkoord"'))
    call_command("catalogues", stdout=io.StringIO())
    assert ("nl" in languages(STUDENT), "nl" in languages(STAFF)) == (True, False)
    with Reader.of(["nl-BE"]).reading():
        assert [gettext("I agree"), gettext("I do not agree")] == ["Akkoord", "I do not agree"]
    with pytest.raises(CommandError, match="not the code of a language"):
        call_command("catalogues", "../etc")


def test_a_catalogue_saved_by_notepad_is_read(own_catalogues, tmp_path):
    own_catalogues("nl", {"I agree": "Ik ga ermee akkoord, oké"})
    file = tmp_path / "nl/student.po"
    file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")
    verify_own_catalogues()
    with Reader.of(["nl"]).reading():
        assert gettext("I agree") == "Ik ga ermee akkoord, oké"


def test_a_wrong_charset_in_the_header_and_a_translation_of_spaces_do_no_harm(own_catalogues, tmp_path):
    own_catalogues("es", {"Starting…": "Ya va…", "I agree": " "})
    file = tmp_path / "es/student.po"
    file.write_text(file.read_text().replace("utf-8", "ISO-8859-1"))
    with Reader.of(["es"]).reading():
        assert [gettext("Starting…"), gettext("I agree")] == ["Ya va…", "Acepto"]


@pytest.mark.parametrize(
    ("folder", "content", "cause"),
    [
        ("nl", b'msgid "a"\nmsgtsr "b"', "keyword"),
        ("nl", 'msgid "a"\nmsgstr "é"'.encode("cp1252"), "decode"),
        ("backup", b"", "backup"),
        ("nl", b'msgid "a"\nmsgstr "Akkoord', "line 2 must"),
        ("nl", b'msgid "a"\nmsgstr Akkoord', "line 2 must"),
        ("nl", b'msgid "a"\nmsgstr ""Akkoord', "line 2 must"),
        ("nl", b'msgid "a"\nmsgstr ""\n\nmsgid "a"\nmsgstr "Akkoord"', "line 4 repeats"),
        ("nl", b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n =! 1;"', "plural form"),
    ],
)
def test_a_catalogue_that_cannot_be_read_stops_the_start_and_is_named(own_catalogues, tmp_path, folder, content, cause):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "student.po").write_bytes(content)
    with pytest.raises(BadCatalogue, match=f"{folder}/student.po.*{cause}"):
        verify_own_catalogues()
