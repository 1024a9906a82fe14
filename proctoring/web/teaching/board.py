from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from proctoring.attempts.arrivals import socket_token
from proctoring.attempts.models import Attempt, Exam
from proctoring.people.visitors import Right, visitor_of
from proctoring.web.pages import person_of
from proctoring.web.teaching.courses import exam_for
from proctoring.web.teaching.forms import AdmitForm
from proctoring.workflows import board as live
from proctoring.workflows.notifications import group_of

SHOWN = {state.name.lower(): Q(state=state) for state in live.BoardState} | {"unconfirmed": live.TO_CONFIRM}


def boards(request: HttpRequest) -> HttpResponse:
    """Exams with somebody in them come first."""
    person_of(request)
    courses = visitor_of(request).courses(Right.ADMIT)
    exams = Exam.objects.filter(course__in=courses, enabled=True).select_related("course")
    now = live.with_states(Attempt.objects.filter(exam__course__in=courses, ended_at=None))
    counts = {(exam, state): count for exam, state, count in now.values_list("exam", "state").annotate(Count("pk"))}
    listed = [
        (exam, counts.get((exam.pk, live.BoardState.STUCK), 0), counts.get((exam.pk, live.BoardState.SITTING), 0))
        for exam in exams.order_by("course__title", "title", "pk")
    ]
    listed.sort(key=lambda row: row[1:], reverse=True)
    return render(request, "teaching/boards.html", {"page": Paginator(listed, 100).get_page(request.GET.get("page"))})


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


def _context(request: HttpRequest, exam: Exam) -> dict[str, Any]:
    attempts, sought = live.with_states(exam.attempts.all()), request.GET.get("q", "").replace("\0", "").strip()
    shown = request.GET.get("show", "")
    listed = attempts.filter(SHOWN.get(shown, Q()))
    if sought:
        listed = listed.filter(Q(person__name__icontains=sought) | Q(person__student_number__iexact=sought))
    page = Paginator(live.in_order(listed), live.PAGE_ROWS).get_page(request.GET.get("page"))
    labels = {state.name.lower(): state.label for state in live.BoardState} | {"unconfirmed": _("To confirm")}
    counts = live.count(attempts)
    return {
        "exam": exam,
        "shown": shown,
        "sought": sought,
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
    admitted = live.vouch(exam, chosen, person_of(request), form.cleaned_data["how"])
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
