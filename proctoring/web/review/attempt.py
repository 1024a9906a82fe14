"""One attempt, for staff."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from proctoring import access
from proctoring.attempts.models import Attempt, Result
from proctoring.people.accounts import accounts_of
from proctoring.people.adapters import adapter_named
from proctoring.people.models import Person
from proctoring.people.visitors import Right, visitor_of
from proctoring.review import cases, links
from proctoring.review.dossier import dossier_of
from proctoring.review.mail import can_mail
from proctoring.review.models import CaseState, Decision
from proctoring.review.queue import free_for, in_full, in_tray
from proctoring.review.visibility import is_being_sat
from proctoring.web.faces import serve_picture
from proctoring.web.pages import person_of, staff_of, visible
from proctoring.web.review.forms import ACTIONS, KEEP_REFERRED, AssignmentForm, DecisionForm
from proctoring.web.review.queue import QueueListing
from proctoring.workflows import decisions


def attempt_for(request: HttpRequest, right: Right, attempt_id: UUID) -> Attempt:
    return get_object_or_404(in_full(visible(request, access.attempts_to_review, right)), pk=attempt_id)


@require_safe
def attempt(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    if visitor_of(request).has(Right.SEE_RESULTS) and person_of(request).attempts.filter(pk=attempt_id).exists():
        return redirect("student:attempt", attempt_id)
    return _page(request, attempt_for(request, Right.SEE_RESULTS, attempt_id), DecisionForm())


@require_POST
def decide(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    visitor, form = visitor_of(request), DecisionForm(request.POST)
    attempt = attempt_for(request, Right.CHANGE_SETTINGS, attempt_id)
    if not visitor.may(Right.DECIDE, attempt.exam.course) and not cases.decisions_open_to(visitor, attempt):
        raise PermissionDenied
    if not form.is_valid():
        return _page(request, attempt, form, status=400)
    try:
        decision = decisions.decide(visitor, attempt_id, **form.cleaned_data)
    except cases.Conflict as conflict:
        form.add_error(None, str(conflict))
        return _page(request, attempt_for(request, Right.SEE_RESULTS, attempt_id), form, status=409)
    messages.success(request, _("Recorded: %s.") % decision)
    return _back_to(request, "review:attempt", attempt_id)


@require_POST
def assign(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = attempt_for(request, Right.DECIDE, attempt_id)
    form = AssignmentForm(request.POST, _assignable(attempt))
    if not form.is_valid():
        return HttpResponseBadRequest(_("That person cannot review this attempt."))
    try:
        cases.assign(attempt_id, **form.cleaned_data)
    except cases.Conflict as conflict:
        messages.warning(request, str(conflict))
    return (
        _back_to(request, "review:queue")
        if "in_queue" in request.POST
        else _back_to(request, "review:attempt", attempt_id)
    )


@require_POST
def new_link(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = attempt_for(request, Right.DECIDE, attempt_id)
    url, link = links.replace_links(attempt, person_of(request))
    return render(request, "review/new_link.html", {"attempt": attempt, "url": url, "link": link})


@require_safe
def following(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    """The next in the list that the officer came from, passing over colleagues' cases."""
    visitor, listing = staff_of(request, Right.DECIDE), QueueListing(request)
    free = listing.narrow(access.attempts_to_review(visitor, Right.DECIDE)).filter(free_for(visitor.person))
    later = in_tray(free, listing.tray, after=attempt_for(request, Right.DECIDE, attempt_id)).first()
    return _back_to(request, "review:attempt", later.pk) if later else _back_to(request, "review:queue")


@require_safe
def picture(request: HttpRequest, attempt_id: UUID, key: str) -> HttpResponse:
    attempt = attempt_for(request, Right.SEE_RESULTS, attempt_id)
    if not visitor_of(request).may(Right.SEE_FACES, attempt.exam.course):
        raise PermissionDenied
    return serve_picture(attempt, key, person_of(request))


def _page(request: HttpRequest, attempt: Attempt, form: DecisionForm, status: int = 200) -> HttpResponse:
    visitor, course = visitor_of(request), attempt.exam.course
    is_officer = visitor.may(Right.DECIDE, course)
    dossier = dossier_of(attempt, for_staff=True, with_replies=is_officer)
    assignee = dossier.case.assignee_id
    others = access.attempts_to_review(visitor, Right.SEE_RESULTS).filter(person__in=accounts_of(attempt.person))
    labels = ACTIONS | ({Decision.Kind.REFERRED: KEEP_REFERRED} if dossier.case.state == CaseState.REFERRED else {})
    context = {
        "attempt": attempt,
        "dossier": dossier,
        "is_officer": is_officer,
        "picture_route": "review:picture" if visitor.may(Right.SEE_FACES, course) else "",
        "form": form,
        "version": cases.version_of(attempt),
        "actions": [(kind, labels[kind]) for kind in cases.decisions_open_to(visitor, attempt)],
        "under_review": cases.is_under_review(attempt),
        "will_be_mailed": can_mail(attempt.person.email),
        "way_to_record": adapter_named().way_to_record(attempt),
        "lms_url": adapter_named().attempt_url(attempt),
        "being_sat": is_being_sat(attempt),
        "assignment": AssignmentForm(
            None, _assignable(attempt), initial={"officer": assignee, "in_place_of": assignee}
        ),
        "other_attempts": others.exclude(pk=attempt.pk).exclude(result=Result.NOT_STARTED).count(),
    }
    return render(request, "review/attempt.html", context, status=status)


def _assignable(attempt: Attempt) -> QuerySet[Person]:
    return access.officers_of(attempt.exam.course).exclude(pk__in=accounts_of(attempt.person))


def _back_to(request: HttpRequest, route: str, *arguments: UUID) -> HttpResponse:
    """The queue's filters travel along in the query."""
    return redirect(reverse(route, args=arguments, query=request.GET))
