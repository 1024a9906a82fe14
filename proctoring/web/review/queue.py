from dataclasses import dataclass

from django import forms
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from proctoring import access
from proctoring.attempts.models import Attempt, Exam, Incident, Result
from proctoring.people.accounts import accounts_under
from proctoring.people.visitors import Right
from proctoring.review.cases import case_of
from proctoring.review.models import Case
from proctoring.review.queue import Tray, count_trays, free_for, in_full, in_tray
from proctoring.web import lists
from proctoring.web.pages import person_of, staff_of, visible

TRAYS_FOR_MANY = (Tray.WAITING, Tray.UNCHECKED, Tray.INCOMPLETE, Tray.ASKED)


@dataclass(frozen=True)
class QueueRow:
    attempt: Attempt
    case: Case
    incidents: list[Incident]
    """Those that count, worst first."""
    flags: int
    """How many of this student's attempts are flagged."""


class QueueListing(lists.Listing):
    """The queue's filters. `narrow` leaves the tray to `in_tray`, so that every tray can be counted."""

    def __init__(self, request: HttpRequest, *more: lists.Control) -> None:
        officer, exams = person_of(request), visible(request, access.exams, Right.DECIDE)
        assigned = {"me": Q(case__assignee=officer), "nobody": Q(case__assignee=None), "free": free_for(officer)}
        assignees = [("me", _("Me")), ("nobody", _("Nobody")), ("free", _("Me or nobody"))]
        counted = Incident.objects.filter(attempt=OuterRef("pk"), standing=Incident.Standing.COUNTS)
        student = forms.IntegerField(min_value=1, max_value=2**62, widget=forms.HiddenInput)

        def named(word: str) -> Q:
            """In subqueries, which are quicker than joins over a platform's attempts."""
            titled = Exam.objects.filter(Q(title__icontains=word) | Q(course__title__icontains=word))
            return Q(person__in=officer.platform.persons.filter(lists.person_named(word))) | Q(exam__in=titled)

        super().__init__(
            request,
            lists.where("show", forms.ChoiceField(choices=Tray, widget=forms.HiddenInput), lambda tray: Q()),
            lists.where("student", student, lambda pk: Q(person__in=accounts_under([pk]))),
            lists.where("exam", forms.ModelChoiceField(exams, widget=forms.HiddenInput), lambda exam: Q(exam=exam)),
            lists.search(_("Student, course or exam"), named),
            lists.choice("kind", _("Incident"), Incident.KINDS.items(), lambda it: Q(Exists(counted.filter(kind=it)))),
            lists.choice("assigned", _("Assigned to"), assignees, assigned.__getitem__),
            *more,
        )
        self.tray = Tray(self.chosen.get("show", Tray.WAITING))


@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    in_scope = access.attempts_to_review(staff_of(request, Right.DECIDE), Right.DECIDE)
    listing = QueueListing(request)
    found = listing.narrow(in_scope)
    counts = count_trays(found)
    # Sorting narrow rows and then fetching one page of them is several times quicker than sorting the joined ones.
    page = listing.paginate(in_tray(found, listing.tray).values_list("pk", flat=True), count=counts[listing.tray])
    ids = list(page)
    attempts = in_full(Attempt.objects.prefetch_related("incidents")).in_bulk(ids)
    flagged = in_scope.filter(result=Result.FLAGGED, person__in={attempt.person_id for attempt in attempts.values()})
    flags = dict(flagged.values_list("person").annotate(Count("pk")))
    context = {
        "shown": listing.tray,
        "narrowed": listing.chosen.keys() - {"show"},
        "trays": [(tray, counts[tray]) for tray in Tray],
        "page": page,
        "may_decide_many": listing.tray in TRAYS_FOR_MANY and counts[listing.tray] > 1,
        "rows": [_row(attempts[pk], flags) for pk in ids if pk in attempts],
    }
    return render(request, "review/queue.html", context)


def _row(attempt: Attempt, flags: dict[int, int]) -> QueueRow:
    counted = [incident for incident in attempt.incidents.all() if incident.standing == Incident.Standing.COUNTS]
    return QueueRow(
        attempt, case_of(attempt), sorted(counted, key=lambda it: -it.severity), flags.get(attempt.person_id, 0)
    )
