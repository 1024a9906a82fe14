"""An import seals its files in small batches at once. A worker then takes one batch at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgpack
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.archives import ArchivedFile
from proctoring.enrolment.engine import current_engine
from proctoring.enrolment.models import Enrolment, ImportRow, OfficialPhoto, PhotoBatch, PhotoImport
from proctoring.enrolment.numbers import numbered
from proctoring.enrolment.official import compare, uncompared
from proctoring.enrolment.pairing import Pair, pair_up
from proctoring.enrolment.tables import BadFile
from proctoring.languages.lazily import lazily
from proctoring.people.models import Person, Platform
from proctoring.recognition.vision.images import BadImage, encode_jpeg, fit_inside, read_photo
from proctoring.vault import files

BATCH_FILES = 25
BATCH_BYTES = 8 * 2**20
KEPT_SIDE, KEPT_QUALITY = 640, 90
"""Enough to recognise a face by. The original, with its metadata, is not kept."""

Outcome = ImportRow.Outcome


def begin_import(
    platform: Platform, members: Sequence[ArchivedFile], roster: bytes | None, account: User | None
) -> PhotoImport:
    pairs = pair_up(members, roster, platform.persons.values_list("student_number", flat=True))
    # Before the transaction, which must not stay open for as long as 2 GB take.
    batches = [files.save_upload(msgpack.packb(contents)) for contents in _batched(pairs)]
    with transaction.atomic():
        job = platform.photo_imports.create(account=account)
        rows = [
            ImportRow(
                job=job,
                line=pair.line,
                file_name=pair.file_name[-255:],
                student_number=pair.number[:255],
                outcome=Outcome.REFUSED if pair.fault else Outcome.PENDING,
                remark=pair.fault,
            )
            for pair in pairs
        ]
        ImportRow.objects.bulk_create(rows, batch_size=1000)
        PhotoBatch.objects.bulk_create([PhotoBatch(job=job, file=name) for name in batches])
        detail = lazily(lambda: ngettext("Official photos: %d row", "Official photos: %d rows", len(rows)) % len(rows))
        record(account, Action.IMPORTED, job, platform=platform, detail=detail)
    return job


def advance(job: PhotoImport) -> bool:
    """Takes the next batch, or returns False. Doing one twice, as after a crash, does no harm."""
    batch = job.batches.order_by("pk").first()
    if batch is None:
        return False
    photos: dict[str, bytes] = msgpack.unpackb(files.read(batch.file))
    rows = list(job.rows.filter(student_number__in=photos, outcome=Outcome.PENDING))
    persons = list(numbered(job.platform.persons.all(), photos).values_list("pk", "student_number"))
    for row in rows:
        owners = [pk for pk, number in persons if number.lower() == row.student_number]
        outcome, remark = _take(job.platform, row.student_number, photos[row.student_number], owners)
        job.rows.filter(pk=row.pk).update(outcome=outcome, remark=remark)
    batch.delete()
    PhotoImport.objects.filter(pk=job.pk).update(advanced_at=timezone.now())
    return True


def tally(job: PhotoImport) -> dict[ImportRow.Outcome, int]:
    counts = dict(job.rows.values_list("outcome").annotate(Count("pk")))
    return {outcome: counts[outcome] for outcome in Outcome if outcome in counts}


def _batched(pairs: Sequence[Pair]) -> Iterator[dict[str, bytes]]:
    contents: dict[str, bytes] = {}
    for pair in pairs:
        if pair.member and not pair.fault:
            try:
                contents[pair.number] = pair.member.read()
            except BadFile as error:
                pair.fault = str(error)
        if len(contents) == BATCH_FILES or sum(map(len, contents.values())) >= BATCH_BYTES:
            yield contents
            contents = {}
    if contents:
        yield contents


def _take(platform: Platform, number: str, data: bytes, owners: Sequence[int]) -> tuple[ImportRow.Outcome, str]:
    try:
        image = fit_inside(read_photo(data), KEPT_SIDE, KEPT_SIDE)
    except BadImage as error:
        return Outcome.REFUSED, str(error)
    jpeg = encode_jpeg(image, KEPT_SIDE, KEPT_QUALITY)
    photo = platform.official_photos.filter(student_number=number, current=True).first()
    faceless = not platform.presence_only and not current_engine().detect(image)
    if photo and holds(photo, jpeg):
        outcome = Outcome.UNCHANGED
    elif photo and faceless:
        return Outcome.REFUSED, _("No face was found, so the earlier photo is kept.")
    else:
        photo, outcome = store(platform, jpeg, number), Outcome.STORED

    remark = _("No face was found in it.") if faceless else ""
    if not owners:
        return outcome, remark or _("Nobody with this number has opened Sameface yet.")
    due = list(uncompared(confirmed_too=not faceless).filter(person__in=owners).values_list("pk", flat=True))
    for enrolment_id in due:
        compare(enrolment_id)
    compared = photo.comparisons.filter(enrolment__current=True)
    if compared.filter(enrolment__status=Enrolment.Status.UNCONFIRMED).exists():
        return Outcome.FOR_STAFF, remark
    return Outcome.CONFIRMED if due else outcome, remark


def holds(photo: OfficialPhoto, jpeg: bytes) -> bool:
    with suppress(FileNotFoundError):
        return files.read(photo.image) == jpeg
    return False


def store(platform: Platform, jpeg: bytes, number: str = "", account: Person | None = None) -> OfficialPhoto:
    """The photo that it replaces goes, unless an enrolment was compared with it."""
    kept, earlier = files.save(jpeg), platform.official_photos.filter(student_number=number, account=account)
    with transaction.atomic():
        earlier.update(current=False)
        earlier.filter(comparisons=None).delete()
        return earlier.create(platform=platform, student_number=number, account=account, image=kept)
