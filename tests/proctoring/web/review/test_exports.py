import csv
import hashlib
import io
import json
from datetime import UTC, datetime

import openpyxl
import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proctoring.attempts.models import Evidence
from proctoring.audit.models import Entry
from proctoring.recognition.pipeline import error_rates
from proctoring.vault import files
from proctoring.web.spreadsheets import spreadsheet_response
from tests.kit.rows import an_attempt
from tests.proctoring.web.review.office import Office, a_jpeg


def csv_rows(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def sheet_of(response):
    return openpyxl.load_workbook(io.BytesIO(response.content)).active


def pdf_of(office):
    reader = pypdf.PdfReader(io.BytesIO(office.officer.get(office.url("case-file")).content))
    return reader, " ".join(" ".join(page.extract_text() for page in reader.pages).split())


@pytest.mark.django_db
@pytest.mark.parametrize("name", ["=1+1", "<b>Bold</b> & <img src=x>"])
def test_a_name_or_a_reason_stays_text_in_every_page_and_export(name):
    office = Office(name=name, student_number="007")
    office.exam.title = office.officer.person.name = name
    office.exam.save(), office.officer.person.save()
    office.decide("asked", name), office.reply(text=name)
    staff = ["/review/", "/review/rates/", office.url("attempt")]
    pages = [*map(office.officer.get, staff), *map(office.student.get, ["/my/attempts/", office.url("own-attempt")])]
    for page in [*pages, office.officer.post(office.url("new-link"))]:
        assert name.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") in page.text
        assert "<b>" not in page.text
    export = f"/exams/{office.exam.pk}/export/results"
    row = dict(zip(*csv_rows(office.officer.get(f"{export}.csv")), strict=True))
    assert row["Student"] == row["Reason"] == ("'=1+1" if name == "=1+1" else name)
    sheet = sheet_of(office.officer.get(f"{export}.xlsx"))
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [(name, "s"), ("007", "s")]
    assert all(cell.data_type != "f" for cell in sheet[2])
    assert pdf_of(office)[1].count(name) >= 6


def test_the_results_keep_a_result_with_its_qualification_and_are_logged(office):
    an_attempt(office.exam)
    office.decide("cleared", "A haircut")
    header, *rows = csv_rows(office.staff().get(f"/exams/{office.exam.pk}/export/results.csv"))
    flagged, clear = (dict(zip(header, row, strict=True)) for row in rows)
    assert [flagged[it] for it in ("Result", "Different person (seconds)", "Case")] == ["Flagged", "20", "Cleared"]
    assert (clear["Read with the result"], clear["Case"]) == ("Same person throughout; identity not confirmed", "")
    assert office.officer.get(f"/exams/{office.exam.pk}/export/results.exe").status_code == 404
    assert Entry.objects.filter(action="exported").count() == 1


def test_a_spreadsheet_s_times_carry_their_zone(settings):
    settings.TIME_ZONE = "Europe/Madrid"
    table = ["At"], [[datetime(2027, 7, 1, 9, tzinfo=UTC)]]
    assert csv_rows(spreadsheet_response("x", "csv", *table))[1] == ["2027-07-01 11:00:00+02:00"]
    assert [*sheet_of(spreadsheet_response("x", "xlsx", *table)).values] == [
        ("At (Europe/Madrid)",),
        (datetime(2027, 7, 1, 11),),
    ]


@settings(max_examples=25)
@given(st.lists(st.builds("{}{}".format, st.sampled_from(["", "=", " +", "\t@", "\r-"]), st.text()), min_size=1))
def test_no_text_becomes_a_formula_or_breaks_a_file(texts):
    table = ["Text"], [[text] for text in texts]
    read = [row[0] for row in csv_rows(spreadsheet_response(texts[0], "csv", *table))[1:]]
    assert all(cell in {text, f"'{text}"} for cell, text in zip(read, texts, strict=True))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in read)
    assert all(cell.data_type != "f" for [cell] in sheet_of(spreadsheet_response(texts[0], "xlsx", *table)))


def test_the_case_file_quotes_the_measured_error_rates_or_says_that_there_are_none(office, tmp_path, monkeypatch):
    monkeypatch.setattr(error_rates, "FILE", file := tmp_path / "rates.json")
    file.write_text("{}")
    assert "No error rates have been measured" in pdf_of(office)[1]
    measured = {
        "policy": "old",
        "overall": [["honest|dim", 1, 200]],
        "by_group": [["swap|white", 1, 8]],
        "limits": {"left out": {"flagged": 2, "honest": 9, "short": 5}},
    }
    file.write_text(json.dumps({"sface": measured}))
    text = pdf_of(office)[1]
    for words in (
        "flagged, dim room 1 of 200 (0.5%)",
        "Swaps caught, White 1 of 8 (12.5%)",
        "2 of 9 have",
        "under another policy",
    ):
        assert words in text


def test_the_case_file_holds_what_a_hearing_needs(office):
    (
        office.decide("asked", "Who was that?"),
        office.reply(text="My sister. " * 360),
        office.decide("referred", "Not credible"),
    )
    reader, text = pdf_of(office)
    for words in [
        "Ada Student",
        "007",
        "UTC",
        "Who was that?",
        "My sister",
        "Not credible",
        "did not match",
        "Consent",
    ]:
        assert words in text
    assert office.frame.sha256 in text.replace(" ", "")
    embedded = [
        it.get_object().get_data() for page in reader.pages for it in page["/Resources"].get("/XObject", {}).values()
    ]
    assert office.frame.sha256 in {hashlib.sha256(jpeg).hexdigest() for jpeg in embedded}
    assert Entry.objects.filter(action="viewed_face").count() == 2
    assert Entry.objects.filter(action="exported").count() == 1


@pytest.mark.parametrize(
    ("image", "said"),
    [(None, "no longer kept"), (a_jpeg(1), "does not match the hash"), (b"x", "damaged")],
    ids=["gone", "other", "junk"],
)
def test_the_case_file_says_when_a_picture_is_gone_or_is_not_the_one_kept(office, image, said):
    Evidence.objects.update(image=files.save(image) if image else "")
    assert said in pdf_of(office)[1]
