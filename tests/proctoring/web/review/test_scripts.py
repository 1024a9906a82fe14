"""The case file in other scripts and languages."""

import io
import json
import re
from unittest.mock import patch

import pypdf
import pytest
from fpdf import FPDF
from hypothesis import example, given, settings
from hypothesis import strategies as st

from proctoring.languages.readers import Reader
from proctoring.recognition.pipeline import error_rates
from proctoring.review import fonts, printing
from proctoring.review.rate_labels import label_of, limits_in_words
from proctoring.review.typesetting import Paragraph, Row, typeset
from tests.kit.languages import restarted_with, write_catalogue
from tests.proctoring.web.review.test_exports import pdf_of

ARABIC = "دخلت أختي الغرفة ثم خرجت ولم أتحدث معها في أثناء الامتحان ولا أعرف لماذا ظهرت في الصورة " * 3
CHINESE = "我妹妹进了房间，我没有和她说话。" * 8


def pages_of(*blocks):
    return pypdf.PdfReader(io.BytesIO(typeset(blocks, "A title", "A footer"))).pages


def squeezed(text):
    return "".join(fonts.INVISIBLE.sub("", text).split())


def test_an_arabic_and_a_chinese_reply_are_read_back_in_the_order_written(office):
    office.reply(text=ARABIC), office.reply(text=CHINESE)
    reader, text = pdf_of(office)
    assert ARABIC.strip() in text
    assert CHINESE in squeezed(text)
    lines = reader.pages[0].extract_text().splitlines()
    assert not any(ARABIC.strip() in line or CHINESE in line for line in lines), "each should take several lines"
    assert reader.stream.getbuffer().nbytes < 150_000, "the fonts should be subset"


@pytest.mark.parametrize(
    "name",
    ["Nguyễn Zoë Łoś Ирина Σοφία", "王伟 陳偉霆", "さくら 김민준", "דן כהן", "عائشہ", "राधा", "สมชาย", "{nb} **x**"],
)
def test_a_name_is_set_as_written(name):
    assert name in pages_of(Paragraph(name))[0].extract_text()


def test_an_arabic_letter_takes_a_different_shape_at_the_start_the_middle_and_the_end():
    used = pages_of(Paragraph("ههه"))[0]["/Resources"]["/Font"].values()
    assert sum(font["/ToUnicode"].get_data().count(b"<0647>") for font in used) == 3


def test_latin_words_and_numbers_take_their_places_in_an_arabic_line():
    drawn = pages_of(Paragraph("كانت Sara Smith هنا 10:45 فقط", quoted=True))[0].extract_text()
    assert squeezed(drawn).startswith("".join(["فقط", "10:45", "هنا", "SaraSmith", "كانت"]))  # from the left


def test_a_character_that_no_font_has_or_that_would_turn_letters_round_is_given_by_its_number():
    assert "[U+20BB7]田 [U+202E]ab" in pages_of(Paragraph("\U00020bb7田 \u202eab"))[0].extract_text()


@settings(max_examples=8)
@given(st.text(st.characters(max_codepoint=0x1FFF) | st.characters(), min_size=100))
@example("a\u2066\u200d\u061c\xad\u3000\ufe0f\f\0\r\n\u0600\ufdfd")
def test_no_text_asks_a_font_for_a_character_that_it_lacks(text):
    with patch.object(FPDF, "output", autospec=True) as output:
        typeset([Paragraph(text, quoted=True)], "A title", "A footer")
    lacking = {chr(code) for font in output.call_args.args[0].fonts.values() for code in font.missing_glyphs}
    assert not lacking


def test_a_row_longer_than_a_page_loses_nothing():
    numbers = [f"n{number}" for number in range(70)]
    pages = pages_of(Row([[Paragraph("Name")], [Paragraph("\n".join(numbers))]], [100, 100]), Paragraph("n70"))
    assert [re.findall(r"n\d+", page.extract_text()) for page in pages] == [numbers[:52], [*numbers[52:], "n70"]]


def test_an_arabic_paragraph_runs_on_over_a_page_in_order():
    pages = pages_of(Paragraph("\n" * 50 + ARABIC * 2, quoted=True))
    first, second = (squeezed(page.extract_text().partition("A footer")[0]) for page in pages)
    assert all([first, second])
    assert first + second == squeezed(ARABIC * 2)


def test_the_process_that_makes_the_file_is_told_the_reader_s_language_and_zone(office, tmp_path):
    words = {"Case file": "ملف الحالة", "Absences caught": "حالات الغياب"}
    write_catalogue(tmp_path, "ar", "student", {(english, None): arabic for english, arabic in words.items()})
    with restarted_with(SAMEFACE_LOCALE=tmp_path, SAMEFACE_EMBEDDED=False):
        with Reader.of(["ar"], "Asia/Riyadh").reading(), patch.object(printing, "multiprocessing") as processes:
            processes.Pipe.return_value = processes.ours, processes.theirs
            printing.print_case_file(office.attempt.pk, office.person.pk)
        _pipe, *told = processes.get_context().Process.call_args.kwargs["args"]
        pdf = pypdf.PdfReader(io.BytesIO(printing._write(*told)))
    text = " ".join(page.extract_text() for page in pdf.pages)
    assert (pdf.root_object["/Lang"], pdf.metadata.title) == ("ar", "ملف الحالة")
    assert all(it in text for it in [*words.values(), "UTC+3"])
    starts = {}
    pdf.pages[0].extract_text(visitor_text=lambda text, _page, place, *_: starts.setdefault(text.strip(), place[4]))
    assert starts["ملف الحالة"] > 400, "the title should stand at the right"


def test_every_stored_error_rate_and_limit_has_words():
    for rates in map(error_rates.error_rates, json.loads(error_rates.FILE.read_text())):
        labels = [label_of(rate.code) for rate in rates.overall + rates.by_group]
        assert len(set(labels)) == len(labels)
        assert limits_in_words(rates.limits).startswith("No real exam was recorded.")
