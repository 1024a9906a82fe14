"""The live board: of everything that is running, or of one exam."""

import re
from collections import Counter
from functools import cache
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from proctoring import access
from proctoring.attempts.arrivals import socket_token
from proctoring.attempts.models import Announcement, Exam
from proctoring.people.models import Person
from proctoring.people.visitors import Right, Visitor, visitor_of
from proctoring.web import lists
from proctoring.web.pages import exam_for, person_of, visible
from proctoring.web.teaching import board_filters
from proctoring.web.teaching.forms import AdmitForm
from proctoring.workflows import board as live
from proctoring.workflows import messaging
from proctoring.workflows.notifications import BOARDS


def exams(request: HttpRequest) -> HttpResponse:
    """The way to the board of an exam that is not running."""
    found = visible(request, access.exams, Right.ADMIT).filter(enabled=True).select_related("course")
    listing = lists.Listing(request, lists.search(_("Exam or course"), "title", "course__title"))
    page = listing.page(found.order_by("course__title", "title", "pk"))
    return render(request, "teaching/boards.html", {"page": page})


def board(request: HttpRequest, exam_id: int | None = None) -> HttpResponse:
    exam = _chosen_exam(request, exam_id)
    if request.method == "POST" and _admit(request, exam):
        return redirect(request.get_full_path())
    context = _context(request, exam, offers_exams=exam_id is None) | {
        "how": request.POST.get("how", ""),
        "token": socket_token(request.session, BOARDS),
        "longest": messaging.LONGEST,
        "frame": "teaching/exam_base.html" if exam_id else "teaching/running_base.html",
        "may_see_results": exam and visitor_of(request).may(Right.SEE_RESULTS, exam.course),
    }
    return render(request, "teaching/board.html", context)


def rows(request: HttpRequest, exam_id: int | None = None) -> HttpResponse:
    context = _context(request, _chosen_exam(request, exam_id), offers_exams=False)
    return render(request, "teaching/board_rows.html", context)


def _chosen_exam(request: HttpRequest, exam_id: int | None) -> Exam | None:
    person_of(request)
    if exam_id is None and re.fullmatch("[0-9]{1,18}", chosen := request.GET.get("exam", "")):
        exam_id = int(chosen)
    return None if exam_id is None else exam_for(request, Right.ADMIT, exam_id)


def _context(request: HttpRequest, exam: Exam | None, offers_exams: bool) -> dict[str, Any]:
    visitor = visitor_of(request)
    current = list(board_filters.current_exams(visitor)) if offers_exams or not exam else []
    shown_exams, theirs = [exam] if exam else current, access.attempts(visitor, Right.ADMIT)
    exam_ids = [it.pk for it in shown_exams]
    incidents = live.incidents_of(access.attempts_to_review(visitor, Right.SEE_RESULTS).filter(exam__in=exam_ids))
    views = {
        "help": _("Asked for help"),
        **{state.name.lower(): state.label for state in live.BoardState},
        "unconfirmed": _("To confirm"),
    } | ({"incident": _("Incidents")} if visitor.has(Right.SEE_RESULTS) else {})
    show = forms.ChoiceField(choices={name: name for name in views}, widget=forms.HiddenInput, required=False)
    scope = board_filters.by_group(visitor, shown_exams, request.GET.get("group", "")[:255])
    if offers_exams:
        scope.insert(0, board_filters.by_exam(current if exam in [*current, None] else [*shown_exams, *current]))
    # `show` and the search are applied to the survey, below, since neither narrows the counts.
    search = lists.person_search()
    listing = lists.Listing(request, *scope, lists.Control("show", show, lambda rows, _name: rows), search)
    attempts = lists.Listing(request, *scope).narrow(
        (theirs if exam else live.running(theirs)).filter(exam__in=exam_ids)
    )
    words = listing.chosen.get("q")
    sought = Q(person__in=search.apply(Person.objects.filter(platform=visitor.platform_id), words)) if words else None
    places = live.survey(lists.Listing(request, *scope).narrow(attempts), incidents, sought, attempt__exam__in=exam_ids)
    counts = Counter[str]()
    for kind, number in Counter((place.state, place.needs) for place in places).items():
        counts.update(dict.fromkeys(_names(*kind), number))
    shown = listing.chosen.get("show")
    places = [it for it in places if it.is_sought and (not shown or shown in _names(it.state, it.needs))]
    page = listing.paginate(places, live.PAGE_ROWS)
    rows = live.describe(list(page), incidents)
    admissible = [row.attempt.pk for row in rows if row.offer]
    with_faces = access.attempts_to_review(visitor, Right.SEE_FACES)
    return {
        "exam": exam,
        "exams": shown_exams,
        "shown": shown,
        "tally": counts,
        "wanted": counts["help"] + counts["stuck"] + counts["ongoing"],
        "counts": [(name, label, counts[name]) for name, label in views.items()],
        "page": page,
        "rows": rows,
        "with_faces": set(with_faces.filter(pk__in=admissible).values_list("pk", flat=True)),
        "announcements": _announced(visitor, exam_ids),
    }


@cache
def _names(state: int, needs: frozenset[live.Concern]) -> frozenset[str]:
    """Of the views that hold such a row."""
    return frozenset(it.name.lower() for it in (live.BoardState(state), *needs))


def _announced(visitor: Visitor, exams: list[int]) -> list[Announcement]:
    """The latest that reach the visitor's students."""

    def reaches_theirs(it: Announcement) -> bool:
        own = access.groups(visitor, Right.ADMIT, it.exam.course, it.exam)
        return own is None or it.groups is None or bool({*own} & {*it.groups})

    latest = messaging.current_announcements().filter(exam__in=exams).select_related("by", "exam__course")
    return list(filter(reaches_theirs, latest.order_by("-pk")[:20]))[:3]


def _admit(request: HttpRequest, exam: Exam | None) -> bool:
    """False if nobody was chosen, as after Enter in the text field, whose words must then be shown again."""
    form = AdmitForm(request.POST)
    try:
        chosen = form.offers()
    except ValueError as error:
        raise BadRequest from error
    if not form.is_valid():
        raise BadRequest
    theirs = visible(request, access.attempts, Right.ADMIT)
    theirs = theirs.filter(exam=exam) if exam else theirs
    admitted = live.vouch(theirs, chosen, person_of(request), form.cleaned_data["how"])
    if admitted:
        text = ngettext("You have vouched for %d student.", "You have vouched for %d students.", admitted)
        messages.success(request, text % admitted)
    if passed_over := len(set(chosen)) - admitted:
        text = ngettext(
            "%d was passed over: their row had changed, or is your own.",
            "%d were passed over: their rows had changed, or are your own.",
            passed_over,
        )
        messages.info(request, text % passed_over)
    if not chosen:
        messages.warning(request, _("Tick at least one student first."))
    return bool(chosen)
