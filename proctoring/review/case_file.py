"""The PDF that a hearing reads."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from babel.numbers import format_percent
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proctoring.attempts.models import Attempt
from proctoring.languages.readers import current_locale
from proctoring.languages.times import length, moment
from proctoring.people.models import Person
from proctoring.recognition.pipeline.error_rates import ErrorRate, error_rates
from proctoring.review import chart, pictures
from proctoring.review.cases import is_under_review
from proctoring.review.dossier import Dossier, Event, dossier_of
from proctoring.review.rate_labels import label_of, limits_in_words
from proctoring.review.typesetting import (
    GUTTER,
    HEADING,
    SMALL,
    STRONG,
    TITLE,
    WIDTH,
    Block,
    Drawing,
    Jpeg,
    Paragraph,
    Row,
    isolated,
    typeset,
)

PICTURES_ACROSS = 3


def write_case_file(attempt: Attempt, reader: Person) -> bytearray:
    """In the active language and time zone."""
    dossier = dossier_of(attempt, for_staff=reader != attempt.person)
    footer = _("Confidential. Attempt %(id)s. Made on %(at)s.") % {
        "id": isolated(attempt.pk),
        "at": moment(timezone.now()),
    }
    blocks = [*_summary(dossier, reader), *_history(dossier), *_evidence(dossier, reader), *_limits(attempt)]
    return typeset(blocks, _("Case file"), footer)


def _summary(dossier: Dossier, reader: Person) -> Iterator[Block]:
    attempt, course = dossier.attempt, dossier.attempt.exam.course
    has_case = dossier.history or is_under_review(attempt)
    yield Paragraph(_("Case file"), TITLE)
    yield Paragraph(_("A flag is a reason for a person to look, not a finding. Sameface never changes a grade."))
    if attempt.staged:
        yield Paragraph(_("This is a staged sample. Nobody sat it."), STRONG)
    yield from (Paragraph(caution, STRONG) for caution in dossier.cautions)
    yield from _facts(
        [
            (_("Student"), isolated(attempt.person)),
            (_("Student number"), attempt.person.student_number or "–"),
            (
                _("LMS"),
                _("%(lms)s, user %(id)s") % {"lms": isolated(course.platform), "id": isolated(attempt.person.subject)},
            ),
            (_("Course"), isolated(course)),
            (_("Exam"), _("%(name)s (id %(id)s)") % {"name": isolated(attempt.exam), "id": attempt.exam.lms_id}),
            (_("Result"), ". ".join(filter(None, [attempt.get_result_display(), attempt.qualification]))),
            (_("Case"), dossier.case.get_state_display() if has_case else _("None")),
            *dossier.facts,
            (_("This file was made for"), isolated(reader)),
        ]
    )


def _history(dossier: Dossier) -> Iterator[Block]:
    yield Paragraph(_("Decisions and replies"), HEADING)
    if not dossier.history:
        yield Paragraph(_("There are none yet."))
    yield from _events(dossier.history)
    if dossier.messages:
        yield Paragraph(_("Messages during the attempt"), HEADING)
        yield from _events(dossier.messages)


def _events(events: Iterable[Event]) -> Iterator[Block]:
    for event in events:
        yield Paragraph(f"{event.title} · {isolated(event.by)} · {moment(event.at)}", STRONG)
        yield Paragraph(event.text, quoted=True)


def _evidence(dossier: Dossier, reader: Person) -> Iterator[Block]:
    yield Paragraph(_("Timeline"), HEADING)
    yield _timeline(dossier)
    yield Paragraph(_span(dossier.start, dossier.end), SMALL)
    if dossier.our_seconds:
        text = _("Sameface failed to judge %s of this attempt. That does not count against the student.")
        yield Paragraph(text % length(dossier.our_seconds))
    yield Paragraph(_("Checks and sittings"), HEADING)
    yield from _pictures(dossier, [*dossier.references, *dossier.check_pictures], reader)
    never = [("–", _("The student never reached Sameface's check."))]
    yield from _facts([(moment(at), text) for at, text in dossier.comings_and_goings] or never)
    yield Paragraph(_("Incidents"), HEADING)
    if not dossier.episodes:
        yield Paragraph(_("There were none."))
    for episode in dossier.episodes:
        yield Paragraph(f"{episode.number}. {episode.incident} · {_span(episode.start, episode.end)}", STRONG)
        yield Paragraph(f"{episode.incident.sentence} {episode.remark}")
        yield from _pictures(dossier, episode.pictures, reader)
    if dossier.routine:
        yield Paragraph(_("Other pictures"), HEADING)
        yield from _pictures(dossier, dossier.routine, reader)


def _span(start: datetime, end: datetime) -> str:
    return f"{isolated(moment(start))} – {isolated(moment(end))}"


def _limits(attempt: Attempt) -> Iterator[Block]:
    yield Paragraph(_("How often the engine is wrong"), HEADING)
    yield from _error_rates(attempt)
    yield Paragraph(_("Sameface sees faces only: not notes, a phone or a helper out of view."))
    yield Paragraph(_("Reading this file"), HEADING)
    yield Paragraph(
        _(
            "Each picture is embedded exactly as it was kept, so its SHA-256 can be checked. A character that this "
            "file's fonts lack is given by its Unicode number, in square brackets. The attempt's page shows it as "
            "written."
        )
    )


def _error_rates(attempt: Attempt) -> Iterator[Block]:
    if not attempt.engine:
        yield Paragraph(_("No engine judged this attempt."))
    elif (rates := error_rates(attempt.engine)) is None:
        yield Paragraph(_("No error rates have been measured for the engine that judged this attempt."))
    else:
        measured = {"engine": rates.engine, "policy": isolated(rates.policy)}
        yield Paragraph(_("Measured on the engine %(engine)s, under policy %(policy)s.") % measured)
        yield Paragraph(limits_in_words(rates.limits))
        if rates.policy != attempt.policy:
            yield Paragraph(_("This attempt was judged under another policy, whose rates may differ."), STRONG)
        shares = [(label_of(rate.code), _share(rate)) for rate in rates.overall + rates.by_group if rate.out_of]
        yield from _facts(shares, names_width=WIDTH - 150)


def _share(rate: ErrorRate) -> str:
    percent = format_percent(rate.hits / rate.out_of, "0.0%", current_locale())
    return _("%(hits)d of %(out_of)d") % rate._asdict() + f" ({percent})"


def _facts(facts: Iterable[tuple[object, object]], names_width: float = 150) -> Iterator[Row]:
    for name, value in facts:
        yield Row([[Paragraph(name)], [Paragraph(value)]], [names_width, WIDTH - names_width], ruled=True)


def _timeline(dossier: Dossier) -> Drawing:
    start, track, pitch = 120, WIDTH - 200, 20
    drawing, column = Drawing(pitch * (len(dossier.lanes) + 1)), track / chart.COLUMNS
    for row, lane in enumerate(dossier.lanes, 1):
        top = row * pitch
        drawing.labels.append((0, top, start - GUTTER, Paragraph(lane.mark.label, SMALL)))
        drawing.labels.append((start + track + GUTTER, top, 72, Paragraph(length(lane.seconds), SMALL)))
        drawing.boxes.append((start, top, track, chart.HEIGHT, "#f5f5f5"))
        drawing.boxes.extend(
            (start + bar.left * column, top + chart.HEIGHT - bar.height, bar.width * column, bar.height, "#2f4f4f")
            for bar in lane.bars
        )
    drawing.labels.extend((start + it.left * track, 8, 30, Paragraph(it.number, SMALL)) for it in dossier.episodes)
    return drawing


def _pictures(dossier: Dossier, shown: Sequence[pictures.Picture], reader: Person) -> Iterator[Row]:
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
        yield Row(cells[first : first + PICTURES_ACROSS], [WIDTH / PICTURES_ACROSS] * PICTURES_ACROSS)


def _picture(picture: pictures.Picture, jpeg: bytes | None) -> list[Paragraph | Jpeg]:
    caption = f"{picture.caption}, {moment(picture.at)}"
    digest = picture.sha256 or (hashlib.sha256(jpeg).hexdigest() if jpeg else "")
    notes = [Paragraph(caption + (f"\nSHA-256\n{digest[:32]}\n{digest[32:]}" if digest else ""), SMALL)]
    if jpeg is None:
        return [Paragraph(_("This picture is no longer kept")), *notes]
    if hashlib.sha256(jpeg).hexdigest() != digest:
        notes.append(Paragraph(_("This picture does not match the hash recorded when it was kept."), STRONG))
    try:
        return [Jpeg(jpeg, WIDTH / PICTURES_ACROSS - GUTTER), *notes]
    except OSError:
        return [Paragraph(_("This picture is damaged and cannot be shown.")), *notes]
