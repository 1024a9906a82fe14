import csv
import io
import unicodedata
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from proctoring.enrolment.numbers import STUDENT_NUMBER, KnownNumbers
from proctoring.enrolment.pairing import PHOTO
from proctoring.enrolment.tables import MAX_TABLE_BYTES, BadFile, read_table

CLEAN = "student number,photo file\n007,Zoë.jpg\nS12,b.png\n"
EXPECTED = [("007", "Zoë.jpg"), ("S12", "b.png")]


def read(data):
    return [(line.cells[STUDENT_NUMBER], line.cells[PHOTO]) for line in read_table(data, [STUDENT_NUMBER, PHOTO])]


def workbook(*sheets, number_format="General"):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        unicodedata.normalize("NFD", CLEAN).encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        f"sep=,\nClass of 2027\n\n{CLEAN},\n\n".encode(),
        'Name, PHOTO_FILE, Student ID\n"Roe, Z", Zoë.jpg ,="007"\nName,Photo file,Student ID\nB,b.png,S12'.encode(),
        workbook([["Notes"]], [["Roster"], [], ["Student no.", "Photo"], ["007", "Zoë.jpg"], ["S12", "b.png"]]),
        workbook([["Student no.", "Photo"], [7, "Zoë.jpg"], ["S12", "b.png"]], number_format="000"),
    ],
    ids=range(10),
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert read(data) == EXPECTED


def bomb():
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b"")
        archive.getinfo("xl/sharedStrings.xml").file_size = 2**30
    return saved.getvalue()


REFUSED = {
    "No header": b"007,a.jpg\n",
    "nothing under its header": b"student number\n",
    "Two columns": b"student number,Student Number\n1,2\n",
    "Line 2 opens a quotation mark": b'student number,photo\n1,"a.jpg\n2,b.jpg\n',
    "Line 3 has more cells": b"student number,photo\n1,a.jpg\n2,Roe, Z.jpg\n",
    "More than one sheet": workbook([["id"], ["1"]], [["id"], ["2"]]),
    "damaged": workbook([["id"], ["1"]])[:-30],
    "old or password-protected": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "larger than 10 MB": bytes(MAX_TABLE_BYTES + 1),
    "unpacks to more than": bomb(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_table_in_doubt_is_refused_with_the_cause(cause):
    with pytest.raises(BadFile, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("number", ["12345", "1.23e+11", "54321.0", "1,234,567", "#n/a", "", "0" * 256, "a\nb"])
def test_a_number_that_a_spreadsheet_may_have_changed_is_not_taken(number):
    known = KnownNumbers(["0012345"])
    assert known.fault(number)
    assert not known.fault("0012345")
    assert not known.fault("s-99.123")


@given(
    st.lists(st.tuples(st.text("019", min_size=1, max_size=9), st.text('aé,;|"\n<', max_size=8)), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_whatever_a_csv_writer_writes_is_read_back(rows, delimiter):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("id", "photo"), *rows])
    assert read(text.getvalue().encode()) == [(number, name.strip()) for number, name in rows]


@given(st.sampled_from([b"", b"id,photo\n", b"PK\3\4"]), st.binary(max_size=60))
def test_any_bytes_give_lines_or_a_named_refusal(start, rest):
    try:
        outcome = read(start + rest)
    except BadFile as refusal:
        outcome = str(refusal)
    assert outcome


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "Šťastný"), ("mac_roman", "Åsa Françoise"), ("shift_jis", "高橋、太郎"), ("gbk", "張偉亐")],
)
def test_a_name_in_a_column_that_is_not_read_may_be_in_any_encoding(encoding, name):
    assert read(f"name,student number,photo\n{name},007,a.jpg\n".encode(encoding)) == [("007", "a.jpg")]
