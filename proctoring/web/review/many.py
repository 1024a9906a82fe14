"""One decision, with one reason, for many of the attempts in a list of the queue."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from proctoring import access
from proctoring.attempts.models import Attempt, Cause, Chunk, Incident, SecondLook, Sitting
from proctoring.attempts.record import timeline_of
from proctoring.attempts.results import has_open_mismatch
from proctoring.attempts.timeline import Mark
from proctoring.people.models import Person
from proctoring.people.visitors import Right
from proctoring.recognition.judging.verdicts import IncidentKind
from proctoring.review import cases
from proctoring.review.queue import Tray, in_full, in_tray
from proctoring.web import lists
from proctoring.web.pages import staff_of
from proctoring.web.review.forms import ManyDecisionsForm
from proctoring.web.review.queue import TRAYS_FOR_MANY, QueueListing
from proctoring.workflows.decisions import decide_many

PAGE_ROWS = 900
"""Django takes no form of more than 1,000 fields."""

OF_AN_OUTAGE = {
    IncidentKind.UNMONITORED,
    Cause.OFFLINE,
    Cause.GAPS,
    Cause.OURS,
    Cause.UNJUDGED,
    Cause.SERVICE_FAILED,
    Cause.OPENED_TO_ALL,
    Cause.SITE_OPENED,
    Cause.START_UNKNOWN,
    Cause.END_UNKNOWN,
}


@dataclass(frozen=True)
class Candidate:
    attempt: Attempt
    incidents: list[Incident]
    value: str
    ticked: bool
    why_alone: str
    hidden_doubt: str


def many(request: HttpRequest) -> HttpResponse:
    visitor = staff_of(request, Right.DECIDE)
    listing = QueueListing(
        request,
        _moment("since", _("Sat after"), lambda at: Q(ended_at__gte=at) | Q(ended_at=None, created_at__gte=at)),
        _moment("until", _("Sat before"), lambda at: Q(created_at__lte=at)),
    )
    tray = listing.tray if listing.tray in TRAYS_FOR_MANY else Tray.WAITING
    form = ManyDecisionsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        decided = decide_many(visitor, **form.cleaned_data)
        _say(request, decided, len(form.cleaned_data["versions"]) - decided)
        return redirect(reverse("review:queue", query={"show": tray.value}))
    being_sat = Q(Exists(Sitting.objects.filter(attempt=OuterRef("pk"), closed_at=None)), ended_at=None)
    found = in_tray(listing.narrow(access.attempts_to_review(visitor, Right.DECIDE)), tray).exclude(being_sat)
    page = listing.paginate(in_full(found).prefetch_related("incidents"), PAGE_ROWS)
    doubts = _doubts(list(page))
    kept = set(request.POST.getlist("case")) if form.is_bound else None
    rows = [_candidate(attempt, visitor.person, kept, doubts.get(attempt.pk)) for attempt in page]
    context = {
        "shown": tray,
        "page": page,
        "form": form,
        "rows": [row for row in rows if not row.why_alone],
        "alone": [row for row in rows if row.why_alone],
    }
    return render(request, "review/many.html", context, status=400 if form.is_bound else 200)


def _moment(name: str, label: str, condition: Callable[[datetime], Q]) -> lists.Control:
    zone = timezone.get_current_timezone_name()  # its short name changes with the date that is typed
    field = forms.DateTimeField(label=f"{label} ({zone})", widget=forms.DateTimeInput({"type": "datetime-local"}))
    return lists.where(name, field, condition)


def _doubts(attempts: list[Attempt]) -> dict[UUID, Cause]:
    """A flag or another cause can hide these in the result, and pulling the cable is one way to get a flag."""
    theirs = Q(sitting__attempt__in=[attempt.pk for attempt in attempts])
    owing = SecondLook.objects.filter(theirs).exclude(SecondLook.PASSED).values_list("sitting__attempt", flat=True)
    mismatched = set(
        Chunk.objects.filter(theirs, marks__contains=Mark.MISMATCH).values_list("sitting__attempt", flat=True)
    )
    unsettled = [it.pk for it in attempts if it.pk in mismatched and has_open_mismatch(timeline_of(it))]
    return dict.fromkeys(unsettled, Cause.MISMATCH_OPEN) | dict.fromkeys(owing, Cause.DOUBT_OPEN)


def _candidate(attempt: Attempt, officer: Person | None, kept: set[str] | None, doubt: Cause | None) -> Candidate:
    """At first, only what an outage would explain is ticked."""
    value = f"{attempt.pk}:{cases.version_of(attempt)}"
    explained = not doubt and all(ground.kind in OF_AN_OUTAGE for ground in cases.grounds_of(attempt))
    counted = [incident for incident in attempt.incidents.all() if incident.standing == Incident.Standing.COUNTS]
    ticked = explained if kept is None else value in kept
    hidden = str(doubt.label) if doubt and attempt.cause != doubt else ""
    return Candidate(attempt, counted, value, ticked, cases.why_decided_alone(attempt, officer), hidden)


def _say(request: HttpRequest, decided: int, left: int) -> None:
    if decided:
        messages.success(request, ngettext("Recorded for %d case.", "Recorded for %d cases.", decided) % decided)
    if left:
        text = ngettext(
            "%d was left as it is: it had changed, or must be decided on its own.",
            "%d were left as they are: they had changed, or must be decided on their own.",
            left,
        )
        messages.warning(request, text % left)
