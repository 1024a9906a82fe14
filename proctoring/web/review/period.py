"""The report for a period, as a page with plots and as a spreadsheet."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from proctoring import access
from proctoring.attempts.models import Attempt, Incident, Result
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages import times
from proctoring.languages.lazily import lazily
from proctoring.languages.readers import Reader
from proctoring.languages.times import length
from proctoring.people.visitors import Right
from proctoring.review.period import ENDINGS, PeriodFigures, by_day, histogram, in_period, report_on
from proctoring.web import lists
from proctoring.web.pages import message_page, person_of, staff_of
from proctoring.web.spreadsheets import Value, spreadsheet_response

USUAL_PERIOD = timedelta(days=30)
COURSES_A_PAGE, MOST_DAYS_PLOTTED = 20, 31
WAIT_EDGES = [minutes * 60 for minutes in (1, 2, 5, 10)]
REVIEW_EDGES = [days * 86400 for days in (1, 3, 7, 14)]


class PlotBar(NamedTuple):
    label: Any
    attempts: int
    share: float
    """Of the longest bar. One attempt among thousands still shows."""
    tone: str


class Selection(NamedTuple):
    listing: lists.Listing
    first: date
    last: date
    attempts: QuerySet[Attempt]


@require_safe
def period(request: HttpRequest) -> HttpResponse:
    listing, first, last, attempts = _selection(request)
    report = report_on(attempts)
    overall = report.overall
    tones = {**dict.fromkeys(Incident.KINDS, "flagged"), "unseen": "incomplete"}
    context = {
        "first": first,
        "last": last,
        "zone": timezone.get_current_timezone_name(),
        "all": overall,
        "page": listing.paginate(report.courses, COURSES_A_PAGE),
        "endings": _bars((label, overall.endings[key], tones.get(key, key)) for key, label in ENDINGS.items()),
        "days": _over_time(by_day(attempts)),
        "waits": _spread(overall.waits, WAIT_EDGES),
        "reviews": _spread(
            overall.to_decision, REVIEW_EDGES, (_("Not yet reviewed"), overall.unreviewed, "incomplete")
        ),
    }
    return render(request, "review/period.html", context)


@require_safe
def period_file(request: HttpRequest, extension: str) -> HttpResponse:
    listing, first, last, attempts = _selection(request)
    if listing.errors:
        text = _("The period or the search was not understood, so no file was made.")
        return message_page(request, _("Period report"), text, 400)
    report = report_on(attempts)
    lines: list[tuple[list[Value], PeriodFigures]] = [(["Total", None, None], report.overall)]
    for each in report.courses:
        lines.append((["Course", str(each.course), None], each.figures))
        lines += [(["Exam", str(each.course), str(exam)], figures) for exam, figures in each.exams]
    scope = [first, last, timezone.get_current_timezone_name(), listing.chosen.get("q")]
    with Reader().reading():
        header = ["Level", "Course", "Exam", "From", "To", "Time zone", "Search", *_columns(report.overall)]
        rows = [[*names, *scope, *_columns(figures).values()] for names, figures in lines]
    response = spreadsheet_response(f"Period report {first} {last}", extension, header, rows)
    detail = lazily(lambda: _("Period report from %(first)s to %(last)s") % {"first": first, "last": last})
    record(person_of(request), Action.EXPORTED, detail=detail)
    return response


def _selection(request: HttpRequest) -> Selection:
    """A day that is missing, or not understood, is that of the last thirty days."""
    attempts = access.attempts_to_review(staff_of(request, Right.DECIDE), Right.DECIDE)
    search = lists.search(_("Exam or course"), "exam__title", "exam__course__title")
    days = [lists.day(name, label, lambda day: Q()) for name, label in [("from", _("From")), ("to", _("To"))]]
    listing = lists.Listing(request, search, *days)
    last = listing.chosen.get("to") or max(timezone.localdate(), listing.chosen.get("from", date.min))
    first = listing.chosen.get("from") or last - USUAL_PERIOD + timedelta(days=1)
    if first > last:
        listing.add_error("to", _("The period ends before it begins."))
        last = max(first, timezone.localdate())
    listing.data = {"from": first, "to": last} | {name: text for name, text in request.GET.dict().items() if text}
    return Selection(listing, first, last, in_period(listing.narrow(attempts), first, last))


def _columns(figures: PeriodFigures) -> dict[str, Value]:
    def in_units(seconds: float | None, unit: int) -> float | None:
        return None if seconds is None else round(seconds / unit, 1)

    tally = figures.tally
    return {
        "Attempts": tally.attempts,
        "Flagged": tally.flagged,
        "Incomplete": tally.results[Result.INCOMPLETE],
        **{str(label): figures.endings[key] for key, label in ENDINGS.items()},
        "Flags upheld": tally.upheld,
        "Flags cleared": tally.cleared,
        "Flags undecided": tally.undecided,
        "Upheld with no flag": tally.upheld_unflagged,
        "Minutes lost getting in": figures.minutes_lost,
        "Median minutes to get in": in_units(figures.median_wait, 60),
        "Most minutes to get in": in_units(max(figures.waits, default=None), 60),
        "Reviewed": len(figures.to_decision),
        "Not yet reviewed": figures.unreviewed,
        "Median hours to a first decision": in_units(figures.median_to_decision, 3600),
        "Median hours to closing": in_units(figures.median_to_closing, 3600),
        "Staged samples": figures.staged,
    }


def _bars(counts: Iterable[tuple[Any, int, str]]) -> list[PlotBar]:
    counts = list(counts)
    most = max((count for _label, count, _tone in counts), default=0)
    return [PlotBar(label, count, count and max(0.01, count / most), tone) for label, count, tone in counts]


def _over_time(days: Sequence[tuple[date, int]]) -> list[PlotBar]:
    pattern, counts = times.WEEKDAY if len(days) <= MOST_DAYS_PLOTTED else times.MONTH, Counter[str]()
    for day, count in days:
        counts[times.day(day, pattern)] += count
    return _bars((label, count, "") for label, count in counts.items())


def _spread(seconds: Iterable[float], edges: Sequence[int], *more: tuple[Any, int, str]) -> list[PlotBar]:
    labels = [
        _("Under %(time)s") % {"time": length(edges[0])},
        *(_("%(least)s to %(most)s") % {"least": length(low), "most": length(high)} for low, high in pairwise(edges)),
        _("%(time)s or more") % {"time": length(edges[-1])},
    ]
    return _bars([*((label, count, "") for label, count in zip(labels, histogram(seconds, edges), strict=True)), *more])
