"""Which file is whose photo: by its name, or as a roster says. Whatever is in doubt is refused, with the cause."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from proctoring.enrolment.archives import ArchivedFile, as_path
from proctoring.enrolment.numbers import STUDENT_NUMBER, KnownNumbers, in_plain_digits
from proctoring.enrolment.tables import TABLE_SUFFIXES, BadFile, Column, check_size, read_table
from proctoring.recognition.vision.images import MAX_PHOTO_BYTES

PHOTO = Column(
    (
        *("photo file", "photo file name", "image file", "image file name", "file name", "file"),
        *("photo", "photograph", "picture", "image", "path"),
    ),
    required=False,
)
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".heic", ".heif"}


@dataclass
class Pair:
    number: str
    file_name: str
    member: ArchivedFile | None = None
    line: int | None = None
    fault: str = ""


def pair_up(members: Sequence[ArchivedFile], roster: bytes | None, known_numbers: Iterable[str]) -> list[Pair]:
    """One for each line of the roster, and for each file that no line names."""
    tables = [member for member in members if member.path.suffix.lower() in TABLE_SUFFIXES]
    photos = [member for member in members if member.path.suffix.lower() not in TABLE_SUFFIXES]
    if not photos:
        raise BadFile(_("There are no photos."))
    if roster is None and tables:
        pairs = _by_enclosed_roster(photos, tables)
    else:
        pairs = [_by_name(photo) for photo in photos] if roster is None else _by_roster(photos, roster)

    known = KnownNumbers(known_numbers)
    for pair in pairs:
        pair.number = known.understand(pair.number)
        pair.fault = pair.fault or known.fault(pair.number)
        if pair.member and pair.member.size > MAX_PHOTO_BYTES:
            pair.fault = pair.fault or _("The photo is larger than %d MB.") % (MAX_PHOTO_BYTES >> 20)
    _refuse_clashes([pair for pair in pairs if not pair.fault])
    return pairs


def _by_enclosed_roster(photos: Sequence[ArchivedFile], tables: Sequence[ArchivedFile]) -> list[Pair]:
    if len(tables) > 1:
        raise BadFile(_("There are several tables among the photos. Give the roster separately."))
    try:
        check_size(tables[0].size)
        return _by_roster(photos, tables[0].read())
    except BadFile as error:
        raise BadFile(
            _("“%(name)s” was taken as the roster. %(why)s") % {"name": tables[0].path, "why": error}
        ) from error


def _stem(member: ArchivedFile) -> str:
    return member.path.stem.strip().lower()


def _differ_in_zeros(one: str, other: str) -> bool:
    return one != other and one.isdigit() and one.lstrip("0") == other.lstrip("0")


def _by_name(photo: ArchivedFile) -> Pair:
    if photo.path.suffix.lower() not in PHOTO_SUFFIXES:
        return Pair("", str(photo.path), fault=_("This is not named as a JPEG, PNG, GIF, BMP, WebP, TIFF or HEIC."))
    return Pair(_stem(photo), str(photo.path), photo)


def _by_roster(photos: Sequence[ArchivedFile], roster: bytes) -> list[Pair]:
    by_name = defaultdict(list)
    for photo in photos:
        parts = str(photo.path).lower().split("/")
        for name in {_stem(photo), parts[-1], "/".join(parts[-2:]), "/".join(parts)}:
            by_name[name].append(photo)

    pairs = []
    for line in read_table(roster, [STUDENT_NUMBER, PHOTO]):
        pair = Pair(line.cells[STUDENT_NUMBER].lower(), line.cells[PHOTO], line=line.number)
        parts = str(as_path(pair.file_name or pair.number)).lower().split("/")
        found = by_name.get("/".join(parts)) or by_name.get("/".join(parts[-2:])) or by_name.get(parts[-1], [])
        if len(found) == 1:
            pair.member, pair.file_name = found[0], str(found[0].path)
            if _differ_in_zeros(_stem(found[0]), in_plain_digits(pair.number)):
                pair.fault = _("Its file's name differs from it only in leading zeros. Format the column as text.")
        else:
            pair.fault = _("Several files have this name.") if found else _("No file has this name.")
            pair.fault = line.explain(pair.fault)
        pairs.append(pair)
    named = {pair.member for pair in pairs}
    unnamed = _("No line of the roster names this file.")
    return pairs + [Pair("", str(photo.path), fault=unnamed) for photo in photos if photo not in named]


def _refuse_clashes(pairs: Sequence[Pair]) -> None:
    members, numbers = defaultdict[str, set[ArchivedFile | None]](set), defaultdict[ArchivedFile | None, set[str]](set)
    for pair in pairs:
        if pair.member in members[pair.number]:
            pair.fault = _("This repeats an earlier line.")
        members[pair.number].add(pair.member)
        numbers[pair.member].add(pair.number)
    for pair in pairs:
        if len(members[pair.number]) > 1:
            pair.fault = _("More than one photo has this student number. Keep one.")
        elif len(numbers[pair.member]) > 1:
            pair.fault = _("The roster gives this photo to more than one student.")
