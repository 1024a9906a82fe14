import io
from functools import partial
from typing import IO, Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from proctoring.enrolment.archives import MAX_ARCHIVE_BYTES, ArchivedFile, as_path, members_of_zip, within_limits
from proctoring.web.forms import TableField


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class _ManyFilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return [forms.FileField.clean(self, upload) for upload in data or [None]]


class UploadForm(forms.Form):
    photos = _ManyFilesField(
        label=_("Photos"),
        help_text=_("A ZIP archive of up to 2 GB and 50,000 files, or up to 99 single photos."),
        allow_empty_file=True,
        widget=_ManyFilesInput(
            {
                "data-most-bytes": MAX_ARCHIVE_BYTES,
                "data-most-files": 99,
                "data-too-much": _("Choose at most 2 GB, and at most 99 files. Put more photos in a ZIP archive."),
            }
        ),
    )
    roster = TableField(
        label=_("Roster (optional)"),
        required=False,
        help_text=_(
            "Without one, each photo is named by its student number, as in 0012345.jpg. "
            "A roster is a CSV or XLSX file with the headings “student number” and “photo file”."
        ),
    )

    def members(self) -> list[ArchivedFile]:
        members = []
        for upload in self.cleaned_data["photos"]:
            if upload.name.lower().endswith(".zip"):
                members += members_of_zip(upload)
            else:
                members.append(ArchivedFile(as_path(upload.name), upload.size, partial(_reopen, upload)))
        return within_limits(members)


def _reopen(upload: UploadedFile) -> IO[bytes]:
    upload.seek(0)
    return io.BytesIO(upload.read())
