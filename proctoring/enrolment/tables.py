"""The one reader of staff's CSV and XLSX files. Cells stay text, so that a number keeps its leading zeros."""

import csv
import io
import math
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import charset_normalizer
import openpyxl
from django.utils.translation import gettext as _

MAX_TABLE_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_LINES = 100_000
MAX_COLUMNS = 200
HEADER_WITHIN_LINES = 50
END = "\uffff"
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
"""The last reads any bytes and keeps ASCII as it is, so a name in a column that is not read never stops a file."""
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

Rows = Iterator[tuple[int, list[str]]]


class BadFile(ValueError):
    """Nothing of the file was taken. The message says why."""


@dataclass(frozen=True)
class Column:
    headings: tuple[str, ...]
    """The likeliest first. Case, spaces and punctuation do not count."""
    required: bool = True


@dataclass(frozen=True)
class Line:
    number: int
    cells: Mapping[Column, str]
    """An optional column that the file lacks is empty."""
    is_unicode: bool = True

    def explain(self, fault: str) -> str:
        """Adds the file's encoding as a likely cause, where these cells depend on it."""
        if self.is_unicode or all(cell.isascii() for cell in self.cells.values()):
            return fault
        return _("%s The file's encoding may be the cause: save it as “CSV UTF-8” or XLSX.") % fault


def plain(text: str) -> str:
    """What is left of a heading or a choice, however it was typed."""
    return re.sub(r"[\W_]+", "", text.casefold())


def check_size(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise BadFile(_("The table is larger than %(mb)d MB.") % {"mb": MAX_TABLE_BYTES >> 20})


def read_table(data: bytes, columns: Sequence[Column]) -> list[Line]:
    """The lines under the header, without empty ones. Columns that are not asked for are never kept."""
    check_size(len(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadFile(_("This is an old or password-protected Excel file. Save it as XLSX or CSV."))
    lines = _read_workbook(data, columns) if data.startswith(b"PK\3\4") else _read_text(data, columns)
    if not lines:
        raise BadFile(_("The table has nothing under its header."))
    return lines


def _read_text(data: bytes, columns: Sequence[Column]) -> list[Line]:
    text = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf).best()
    headed = []
    for rows in (_csv_rows(str(text or ""), delimiter) for delimiter in ",;\t|"):
        with suppress(BadFile):
            headed += [(header, rows)] if (header := _find_header(rows, columns)) else []
    if not headed:
        raise _no_header(columns)
    header, rows = max(headed, key=lambda reading: len(reading[0]))
    is_unicode = text is not None and text.encoding.startswith("utf")
    return [replace(line, is_unicode=is_unicode) for line in _lines(header, rows, columns)]


def _csv_rows(text: str, delimiter: str) -> Rows:
    # The reader lets a quotation mark that is never closed swallow the rest of the file, and this last line with it.
    lines = io.StringIO(f"{text}\n{END}", newline=None)
    reader, first = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    with suppress(csv.Error):
        for row in reader:
            if row == [END]:
                return
            if row and row[-1].endswith(END):
                break
            yield first, [_unwrapped(cell) for cell in row]
            first = reader.line_num + 1
    raise BadFile(_("Line %(line)d opens a quotation mark that is never closed.") % {"line": first})


def _unwrapped(cell: str) -> str:
    """`="007"` and `'007` are how exports stop a spreadsheet from dropping zeros."""
    return re.sub(r"""^(?:="(.*)"|'(\d+))$""", r"\1\2", unicodedata.normalize("NFC", cell).replace("\0", "").strip())


def _read_workbook(data: bytes, columns: Sequence[Column]) -> list[Line]:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise BadFile(_("The workbook unpacks to more than %(mb)d MB.") % {"mb": MAX_UNPACKED_BYTES >> 20})
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [_sheet_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
            tables = [_lines(header, rows, columns) for rows in sheets if (header := _find_header(rows, columns))]
    except BadFile:
        raise
    except Exception as error:  # openpyxl fails on damaged input in many ways
        raise BadFile(_("The file is damaged, or is not an XLSX workbook.")) from error
    if not tables:
        raise _no_header(columns)
    if sum(map(bool, tables)) > 1:
        raise BadFile(_("More than one sheet has such a table. Save the right one by itself."))
    return max(tables, key=len)


def _sheet_rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell) for cell in row[:MAX_COLUMNS]]


def _shown(cell: Any) -> str:
    """A number as the spreadsheet shows it: the format 00000 is what keeps its zeros."""
    if type(cell.value) not in {int, float}:
        return _unwrapped(str("" if cell.value is None else cell.value))
    if cell.value >= 1e15:
        return f"{cell.value:E}"  # a spreadsheet keeps only 15 digits
    width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
    return str(int(cell.value)).zfill(width) if cell.value == int(cell.value) else str(cell.value)


def _find_header(rows: Rows, columns: Sequence[Column]) -> list[str] | None:
    for _number, row in islice(rows, HEADER_WITHIN_LINES):
        header = [plain(cell) for cell in row]
        if all(_places(header, column) for column in columns if column.required):
            return header
    return None


def _places(header: list[str], column: Column) -> list[int]:
    found = ([place for place, cell in enumerate(header) if cell == plain(name)] for name in column.headings)
    return next(filter(None, found), [])


def _lines(header: list[str], rows: Iterable[tuple[int, list[str]]], columns: Sequence[Column]) -> list[Line]:
    places = {column: _places(header, column) for column in columns}
    for column, found in places.items():
        if len(found) > 1:
            raise BadFile(_("Two columns are headed “%(heading)s”. Keep one.") % {"heading": column.headings[0]})
    lines: list[Line] = []
    for number, row in rows:
        if any(row[len(header) :]):
            raise BadFile(_("Line %(line)d has more cells than the header has headings.") % {"line": number})
        cells = {column: "".join(row[at] for at in found if at < len(row)) for column, found in places.items()}
        is_header_again = all(plain(cells[column]) == header[at] for column in columns for at in places[column])
        if any(cells.values()) and not is_header_again:
            lines.append(Line(number, cells))
        if len(lines) > MAX_LINES:
            raise BadFile(_("The table has more than %(most)s lines.") % {"most": f"{MAX_LINES:,}"})
    return lines


def _no_header(columns: Sequence[Column]) -> BadFile:
    names = ", ".join(f"“{column.headings[0]}”" for column in columns if column.required)
    return BadFile(_("No header was found. A CSV or XLSX file needs a line with these headings: %s.") % names)
