from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from proctoring import access
from proctoring.attempts.arrivals import socket_token
from proctoring.attempts.models import Attempt, Exam
from proctoring.people.visitors import Right, visitor_of
from proctoring.web import lists
from proctoring.web.pages import exam_for, person_of, visible
from proctoring.web.teaching.forms import AdmitForm
from proctoring.workflows import board as live
from proctoring.workflows.notifications import group_of

SHOWN = {state.name.lower(): Q(state=state) for state in live.BoardState} | {"unconfirmed": live.TO_CONFIRM}


def boards(request: HttpRequest) -> HttpResponse:
    """Exams with somebody in them come first."""
    exams = visible(request, access.exams, Right.ADMIT).filter(enabled=True).select_related("course")
    listing = lists.Listing(request, lists.search(_("Exam or course"), "title", "course__title"))
    now = live.with_states(visible(request, access.attempts, Right.ADMIT).filter(ended_at=None))
    counts = {(exam, state): count for exam, state, count in now.values_list("exam", "state").annotate(Count("pk"))}
    listed = [
        (exam, counts.get((exam.pk, live.BoardState.STUCK), 0), counts.get((exam.pk, live.BoardState.SITTING), 0))
        for exam in listing.narrow(exams).order_by("course__title", "title", "pk")
    ]
    listed.sort(key=lambda row: row[1:], reverse=True)
    return render(request, "teaching/boards.html", {"page": listing.paginate(listed)})


def board(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.ADMIT, exam_id)
    if request.method == "POST" and _admit(request, exam):
        return redirect(request.get_full_path())
    context = _context(request, exam) | {
        "how": request.POST.get("how", ""),
        "token": socket_token(request.session, group_of(exam.pk)),
        "may_see_results": visitor_of(request).may(Right.SEE_RESULTS, exam.course),
    }
    return render(request, "teaching/board.html", context)


def rows(request: HttpRequest, exam_id: int) -> HttpResponse:
    return render(request, "teaching/board_rows.html", _context(request, exam_for(request, Right.ADMIT, exam_id)))


def _attempts(request: HttpRequest, exam: Exam) -> QuerySet[Attempt]:
    return visible(request, access.attempts, Right.ADMIT).filter(exam=exam)


def _context(request: HttpRequest, exam: Exam) -> dict[str, Any]:
    attempts = live.with_states(_attempts(request, exam))
    state = forms.ChoiceField(choices={name: name for name in SHOWN}, widget=forms.HiddenInput)
    listing = lists.Listing(request, lists.where("show", state, SHOWN.__getitem__), lists.person_search("person__"))
    page = listing.paginate(live.in_order(listing.narrow(attempts)), live.PAGE_ROWS)
    labels = {state.name.lower(): state.label for state in live.BoardState} | {"unconfirmed": _("To confirm")}
    counts = live.count(attempts)
    return {
        "exam": exam,
        "shown": listing.chosen.get("show"),
        "stuck": counts["stuck"],
        "counts": [(name, label, counts[name]) for name, label in labels.items()],
        "page": page,
        "rows": [live.describe(attempt, timezone.now()) for attempt in page],
    }


def _admit(request: HttpRequest, exam: Exam) -> bool:
    """False if nobody was chosen, as after Enter in the text field, whose words must then be shown again."""
    form = AdmitForm(request.POST)
    try:
        chosen = form.offers()
    except ValueError as error:
        raise BadRequest from error
    if not form.is_valid():
        raise BadRequest
    open_to_them = set(_attempts(request, exam).values_list("pk", flat=True))
    offers = [offer for offer in chosen if offer.attempt_id in open_to_them]
    admitted = live.vouch(exam, offers, person_of(request), form.cleaned_data["how"])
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
