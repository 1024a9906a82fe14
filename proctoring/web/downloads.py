from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def download(stem: str, extension: str, content: bytes | str = b"") -> HttpResponse:
    """A file to save, which no cache keeps. `stem` may be a user's text. More can be written to the response."""
    name = f"{slugify(stem, allow_unicode=True)[:100] or 'sameface'}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store, private"}
    return HttpResponse(content, CONTENT_TYPES[extension], headers=headers)
