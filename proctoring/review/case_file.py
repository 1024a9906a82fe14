"""The PDF that a hearing reads."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from types import SimpleNamespace
from typing import Any

from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from reportlab import rl_config
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable, SimpleDocTemplate, Table

from proctoring.attempts.models import Attempt
from proctoring.languages.times import length, moment
from proctoring.people.models import Person
from proctoring.recognition.pipeline.error_rates import error_rates
from proctoring.review import chart, pictures
from proctoring.review.cases import is_under_review
from proctoring.review.dossier import Dossier, Event, dossier_of
from proctoring.review.rate_labels import label_of, limits_in_words
from proctoring.review.typesetting import HEADING, REGULAR, SMALL, STRONG, TITLE, legible, load_fonts, paragraph

MARGIN = 48
WIDTH = A4[0] - 2 * MARGIN - 12  # a frame pads each side by 6 points
PICTURES_ACROSS = 3
PLAIN = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (-1, -1), 0), ("FONT", (0, 0), (-1, -1), REGULAR)]


def write_case_file(attempt: Attempt, reader: Person) -> bytes:
    load_fonts()
    rl_config.useA85 = 0  # which would spell every picture out in ASCII, slowly
    dossier, written = dossier_of(attempt, for_staff=reader != attempt.person), list[bytes]()
    file: Any = SimpleNamespace(write=written.append)  # it is written in one piece, which a `BytesIO` would copy
    footer = _("Confidential. Attempt %(id)s. Made on %(at)s.") % {"id": attempt.pk, "at": moment(timezone.now())}

    def foot(canvas: Any, document: Any) -> None:
        canvas.setFont(REGULAR, 7)
        canvas.drawString(MARGIN + 6, 28, legible(footer))
        canvas.drawRightString(A4[0] - MARGIN - 6, 28, str(document.page))

    margins = {f"{side}Margin": MARGIN for side in ("left", "right", "top", "bottom")}
    document = SimpleDocTemplate(file, pagesize=A4, title=_("Case file"), author="Sameface", **margins)
    story = [*_summary(dossier, reader), *_history(dossier), *_evidence(dossier, reader), *_limits(attempt)]
    document.build(story, onFirstPage=foot, onLaterPages=foot)
    return b"".join(written)


def _summary(dossier: Dossier, reader: Person) -> Iterator[Flowable]:
    attempt, course = dossier.attempt, dossier.attempt.exam.course
    has_case = dossier.history or is_under_review(attempt)
    yield paragraph(_("Case file"), TITLE)
    yield paragraph(_("A flag is a reason for a person to look, not a finding. Sameface never changes a grade."))
    if attempt.staged:
        yield paragraph(_("This is a staged sample. Nobody sat it."), STRONG)
    yield from (paragraph(caution, STRONG) for caution in dossier.cautions)
    yield _facts(
        [
            (_("Student"), attempt.person),
            (_("Student number"), attempt.person.student_number or "–"),
            (_("LMS"), _("%(lms)s, user %(id)s") % {"lms": course.platform, "id": attempt.person.subject}),
            (_("Course"), course),
            (_("Exam"), _("%(name)s (id %(id)s)") % {"name": attempt.exam, "id": attempt.exam.lms_id}),
            (_("Result"), ". ".join(filter(None, [attempt.get_result_display(), attempt.qualification]))),
            (_("Case"), dossier.case.get_state_display() if has_case else _("None")),
            *dossier.facts,
            (_("This file was made for"), reader),
        ]
    )


def _history(dossier: Dossier) -> Iterator[Flowable]:
    yield paragraph(_("Decisions and replies"), HEADING)
    if not dossier.history:
        yield paragraph(_("There are none yet."))
    yield from _events(dossier.history)
    if dossier.messages:
        yield paragraph(_("Messages during the attempt"), HEADING)
        yield from _events(dossier.messages)


def _events(events: Iterable[Event]) -> Iterator[Flowable]:
    for event in events:
        yield paragraph(f"{event.title} · {event.by} · {moment(event.at)}", STRONG)
        yield paragraph(event.text)


def _evidence(dossier: Dossier, reader: Person) -> Iterator[Flowable]:
    yield paragraph(_("Timeline"), HEADING)
    yield _timeline(dossier)
    yield paragraph(f"{moment(dossier.start)} – {moment(dossier.end)}", SMALL)
    if dossier.our_seconds:
        text = _("Sameface failed to judge %s of this attempt. That does not count against the student.")
        yield paragraph(text % length(dossier.our_seconds))
    yield paragraph(_("Checks and sittings"), HEADING)
    yield from _pictures(dossier, [*dossier.references, *dossier.check_pictures], reader)
    never = [("–", _("The student never reached Sameface's check."))]
    yield _facts([(moment(at), text) for at, text in dossier.comings_and_goings] or never)
    yield paragraph(_("Incidents"), HEADING)
    if not dossier.episodes:
        yield paragraph(_("There were none."))
    for episode in dossier.episodes:
        yield paragraph(
            f"{episode.number}. {episode.incident} · {moment(episode.start)} – {moment(episode.end)}", STRONG
        )
        yield paragraph(f"{episode.incident.sentence} {episode.remark}")
        yield from _pictures(dossier, episode.pictures, reader)
    if dossier.routine:
        yield paragraph(_("Other pictures"), HEADING)
        yield from _pictures(dossier, dossier.routine, reader)


def _limits(attempt: Attempt) -> Iterator[Flowable]:
    yield paragraph(_("How often the engine is wrong"), HEADING)
    yield from _error_rates(attempt)
    yield paragraph(_("Sameface sees faces only: not notes, a phone or a helper out of view."))
    yield paragraph(_("Reading this file"), HEADING)
    yield paragraph(
        _(
            "Each picture is embedded exactly as it was kept, so its SHA-256 can be checked. A character that this "
            "file's fonts lack is given by its Unicode number, in square brackets. The attempt's page shows it as "
            "written."
        )
    )


def _error_rates(attempt: Attempt) -> Iterator[Flowable]:
    if not attempt.engine:
        yield paragraph(_("No engine judged this attempt."))
    elif (rates := error_rates(attempt.engine)) is None:
        yield paragraph(_("No error rates have been measured for the engine that judged this attempt."))
    else:
        yield paragraph(_("Measured on the engine %(engine)s, under policy %(policy)s.") % vars(rates))
        yield paragraph(limits_in_words(rates.limits))
        if rates.policy != attempt.policy:
            yield paragraph(_("This attempt was judged under another policy, whose rates may differ."), STRONG)
        shares = [
            (label_of(rate.code), _("%(hits)d of %(out_of)d") % rate._asdict() + f" ({rate.hits / rate.out_of:.1%})")
            for rate in rates.overall + rates.by_group
            if rate.out_of
        ]
        yield _facts(shares, names_width=WIDTH - 150)


def _facts(facts: Iterable[tuple[object, object]], names_width: float = 150) -> Table:
    rows = [[paragraph(name), paragraph(value)] for name, value in facts]
    rules = [("LINEBELOW", (0, 0), (-1, -1), 0.25, colors.lightgrey)]
    return Table(rows, [names_width, WIDTH - names_width], style=PLAIN + rules, splitInRow=1)


def _timeline(dossier: Dossier) -> Drawing:
    left, track, pitch = 105, WIDTH - 165, 15
    drawing, column = Drawing(WIDTH, pitch * (len(dossier.lanes) + 1)), track / chart.COLUMNS

    def write(x: float, y: float, text: object, anchor: str = "start") -> None:
        drawing.add(String(x, y + 2, legible(str(text)), fontName=REGULAR, fontSize=8, textAnchor=anchor))

    def fill(x: float, y: float, width: float, height: float, colour: colors.Color) -> None:
        drawing.add(Rect(x, y, width, height, fillColor=colour, strokeColor=None))

    for row, lane in enumerate(reversed(dossier.lanes)):
        write(0, row * pitch, lane.mark.label)
        write(WIDTH, row * pitch, length(lane.seconds), "end")
        fill(left, row * pitch, track, chart.HEIGHT, colors.whitesmoke)
        for bar in lane.bars:
            fill(left + bar.left * column, row * pitch, bar.width * column, bar.height, colors.darkslategray)
    for episode in dossier.episodes:
        write(left + episode.left * track, len(dossier.lanes) * pitch, episode.number)
    return drawing


def _pictures(dossier: Dossier, shown: Sequence[pictures.Picture], reader: Person) -> Iterator[Table]:
    attempt = dossier.attempt
    cells = [
        _picture(
            it,
            pictures.view(
                it.file,
                reader,
                attempt,
                attempt.person,
                format_lazy(gettext_lazy("{picture} in a case file"), picture=it.name),
            ),
        )
        for it in shown
    ]
    for first in range(0, len(cells), PICTURES_ACROSS):
        row = cells[first : first + PICTURES_ACROSS]
        yield Table([row], [WIDTH / PICTURES_ACROSS] * len(row), style=PLAIN, hAlign="LEFT")


def _picture(picture: pictures.Picture, jpeg: bytes | None) -> list[Flowable]:
    caption = f"{picture.caption}, {moment(picture.at)}"
    digest = picture.sha256 or (hashlib.sha256(jpeg).hexdigest() if jpeg else "")
    notes = [paragraph(caption + (f"\nSHA-256\n{digest[:32]}\n{digest[32:]}" if digest else ""), SMALL)]
    if jpeg is None:
        return [paragraph(_("This picture is no longer kept")), *notes]
    if hashlib.sha256(jpeg).hexdigest() != digest:
        notes.append(paragraph(_("This picture does not match the hash recorded when it was kept."), STRONG))
    try:
        return [_Jpeg(jpeg, WIDTH / PICTURES_ACROSS - 8), *notes]
    except OSError:
        return [paragraph(_("This picture is damaged and cannot be shown.")), *notes]


class _Undecoded(ImageReader):
    _dataA = None

    def getRGBData(self) -> bytes:
        """ReportLab names a picture by its pixels, and would decode and keep them for that alone."""
        return bytes(self.fp.getvalue() if self.jpeg_fh() else super().getRGBData())


class _Jpeg(Flowable):
    def __init__(self, jpeg: bytes, widest: float) -> None:
        super().__init__()
        width, height = _Undecoded(BytesIO(jpeg)).getSize()
        scale = min(widest / width, widest * 3 / 4 / height)
        self.jpeg, self.width, self.height = jpeg, width * scale, height * scale

    def draw(self) -> None:
        self.canv.drawImage(_Undecoded(BytesIO(self.jpeg)), 0, 0, self.width, self.height)
