"""The files of a ZIP archive or a folder, within the stated limits. Nothing is ever unpacked to disk."""

import io
import unicodedata
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from django.utils.translation import gettext as _

from proctoring.enrolment.tables import BadFile

MAX_ARCHIVE_BYTES = 2 * 2**30
MAX_FILES = 50_000
MAX_INDEX_BYTES = 32 * 2**20
MAX_RATIO = 50
"""Even uncompressed portraits pack to no less than a tenth."""
SMALL_BYTES = 32 * 2**20
"""Up to this, any ratio is harmless."""


@dataclass(frozen=True)
class ArchivedFile:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        """No more than the stated size is unpacked, whatever the entry really holds."""
        try:
            with self.open() as file:
                return file.read(self.size)
        except Exception as error:  # zipfile and zlib fail on damaged input in many ways
            raise BadFile(_("The file is damaged or cannot be read.")) from error


def as_path(name: str) -> PurePosixPath:
    """Windows writes backslashes, and a Mac writes an accent apart from its letter."""
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/").encode(errors="replace").decode()))


def members_of_folder(folder: Path) -> list[ArchivedFile]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return within_limits(
        ArchivedFile(as_path(str(path.relative_to(folder))), path.stat().st_size, partial(_open, path))
        for path in paths
    )


def members_of_zip(file: IO[bytes]) -> list[ArchivedFile]:
    """`file` must stay open while they are read."""
    packed = file.seek(0, io.SEEK_END)
    if packed > MAX_ARCHIVE_BYTES:
        raise _too_large()
    archive = _open_zip(file)
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    if any(entry.flag_bits & 1 for entry in entries):
        raise BadFile(_("The archive has a password. Make one without."))
    # Python unpacks the other methods with no bound on memory.
    if any(entry.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED} for entry in entries):
        raise BadFile(_("The archive uses an unusual compression. Make it again with the ordinary one, Deflate."))
    if sum(entry.file_size for entry in entries) > max(SMALL_BYTES, MAX_RATIO * packed):
        raise BadFile(_("The archive unpacks to more than %d times its size, as no photos do.") % MAX_RATIO)
    return within_limits(
        ArchivedFile(as_path(entry.filename), entry.file_size, partial(archive.open, entry)) for entry in entries
    )


def within_limits(members: Iterable[ArchivedFile]) -> list[ArchivedFile]:
    """Without what operating systems leave in folders."""
    wanted = list(islice((member for member in members if not _is_litter(member.path)), MAX_FILES + 1))
    if len(wanted) > MAX_FILES:
        raise _too_many()
    if sum(member.size for member in wanted) > MAX_ARCHIVE_BYTES:
        raise _too_large()
    return sorted(wanted, key=lambda member: str(member.path))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    guarded: Any = _IndexGuard(file)
    try:
        try:
            archive = zipfile.ZipFile(guarded, metadata_encoding="utf-8")  # a Mac writes it without saying so
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(guarded, metadata_encoding="cp850")
    except BadFile:
        raise
    except Exception as error:
        raise BadFile(_("The file is damaged, or is not a ZIP archive.")) from error
    guarded.read = file.read
    return archive


class _IndexGuard:
    """`zipfile` reads an archive's whole index at once, and builds an object for each entry, however many."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        data = b"" if size > MAX_INDEX_BYTES else self._file.read(size)
        # A Mac adds a second entry for each file, and folders have theirs.
        if size > MAX_INDEX_BYTES or data.count(b"PK\1\2") > 2 * MAX_FILES + 1000:
            raise _too_many()
        return data


def _is_litter(path: PurePosixPath) -> bool:
    name = path.name.lower()
    return "__MACOSX" in path.parts or name.startswith((".", "~$")) or name in {"thumbs.db", "desktop.ini"}


def _too_many() -> BadFile:
    return BadFile(_("There are more than %s files. Import them in parts.") % f"{MAX_FILES:,}")


def _too_large() -> BadFile:
    return BadFile(_("The photos take more than %d GB. Import them in parts.") % (MAX_ARCHIVE_BYTES >> 30))
