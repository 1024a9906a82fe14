from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from proctoring.attempts.models import Attempt, Incident, Result
from proctoring.people.models import Person
from proctoring.people.visitors import Right, visitor_of
from proctoring.review.access import attempts_for, exams_for, in_full
from proctoring.review.cases import case_of
from proctoring.review.models import Case
from proctoring.review.queue import Tray, count_trays, in_tray
from proctoring.web.pages import person_of
from proctoring.web.review.forms import SearchForm

PAGE_ROWS = 50


@dataclass(frozen=True)
class Row:
    attempt: Attempt
    case: Case
    incidents: list[Incident]
    """Those that count, worst first."""
    flags: int
    """How many of this student's attempts are flagged."""


def officer_of(request: HttpRequest) -> Person:
    person = person_of(request)
    if not visitor_of(request).has(Right.DECIDE):
        raise PermissionDenied
    return person


def search_form(request: HttpRequest) -> SearchForm:
    return SearchForm(request.GET, exams_for(visitor_of(request), Right.DECIDE))


@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    officer, form = officer_of(request), search_form(request)
    search, in_scope = form.search(), attempts_for(visitor_of(request), Right.DECIDE)
    found = search.narrow(in_scope, officer)
    counts = count_trays(found)
    # Sorting narrow rows and then fetching one page of them is several times quicker than sorting the joined ones.
    paginator = Paginator(in_tray(found, search.tray).values_list("pk", flat=True), PAGE_ROWS)
    paginator.count = counts[search.tray]
    page = paginator.get_page(request.GET.get("page"))
    ids = list(page)
    attempts = in_full(Attempt.objects.prefetch_related("incidents")).in_bulk(ids)
    flagged = in_scope.filter(result=Result.FLAGGED, person__in={attempt.person_id for attempt in attempts.values()})
    flags = dict(flagged.values_list("person").annotate(Count("pk")))
    context = {
        "form": form,
        "search": search,
        "narrowed": any(value for name, value in vars(search).items() if name != "show"),
        "trays": [(tray, counts[tray]) for tray in Tray],
        "page": page,
        "rows": [_row(attempts[pk], flags) for pk in ids if pk in attempts],
    }
    return render(request, "review/queue.html", context)


def _row(attempt: Attempt, flags: dict[int, int]) -> Row:
    counted = [incident for incident in attempt.incidents.all() if incident.standing == Incident.Standing.COUNTS]
    return Row(attempt, case_of(attempt), sorted(counted, key=lambda it: -it.severity), flags.get(attempt.person_id, 0))
