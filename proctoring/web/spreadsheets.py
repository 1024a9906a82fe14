"""A table as a CSV or XLSX download, in which users' text stays text."""

import csv
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import chain
from typing import Any

from django.http import Http404, HttpResponse
from django.utils import timezone

from proctoring.languages.readers import Reader
from proctoring.web.downloads import download

Value = str | int | float | date | None
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
NOT_IN_XML = dict.fromkeys({*range(32), 0xFFFE, 0xFFFF} - {9, 10, 13}, "\N{REPLACEMENT CHARACTER}")


def spreadsheet_response(
    stem: str, extension: str, header: Iterable[str], rows: Iterable[Sequence[Value]]
) -> HttpResponse:
    """Programs read these, so they are the same for everybody: in English, and in the installation's zone.

    A time has its offset in CSV, and the zone's name above its column in XLSX. Make any words in a generator.
    """
    if extension not in {"csv", "xlsx"}:
        raise Http404
    response = download(stem, extension)
    with Reader().reading():
        if extension == "csv":
            response.write("\N{BYTE ORDER MARK}")  # or Excel reads another encoding
            csv.writer(response).writerows(map(_csv_value, row) for row in chain([header], rows))
        else:
            _write_xlsx(response, list(header), list(rows))
    return response


def _csv_value(value: Value) -> Value:
    if isinstance(value, datetime):
        return timezone.localtime(value).isoformat(" ", "seconds")
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS) else value


def _write_xlsx(file: Any, header: Sequence[str], rows: Sequence[Sequence[Value]]) -> None:
    from openpyxl import Workbook  # slow to import, and seldom needed
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book, zone = Workbook(write_only=True), timezone.get_current_timezone()
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    timed = {column for row in rows for column, value in enumerate(row) if isinstance(value, datetime)}
    titles = [f"{title} ({zone})" if column in timed else str(title) for column, title in enumerate(header)]
    for column, title in enumerate(titles, 1):
        sheet.column_dimensions[get_column_letter(column)].width = max(20, len(title) + 2)

    def cell(value: Value) -> Any:
        if isinstance(value, datetime):
            return value.astimezone(zone).replace(tzinfo=None, microsecond=0)
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value.translate(NOT_IN_XML))
        text.data_type = "s"  # openpyxl takes "=…" for a formula, and "#N/A" for an error
        return text

    for row in [titles, *rows]:
        sheet.append([cell(value) for value in row])
    book.save(file)
