"""An administrator follows requests, and exports or erases for somebody who asked in another way."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.privacy import finding
from proctoring.privacy.export import export, inventory
from proctoring.privacy.holds import holds_on
from proctoring.privacy.models import WARNING, ExpiryWarning, Request
from proctoring.privacy.progress import progress_of
from proctoring.vault.rules import Strength
from proctoring.web import lists
from proctoring.web.downloads import download
from proctoring.web.forms import ConfirmForm
from proctoring.web.pages import account_of, administrator_required
from proctoring.workflows import erasure


@administrator_required
def requests(request: HttpRequest) -> HttpResponse:
    listing = lists.Listing(request, lists.person_search())
    if listing.chosen:
        return render(request, "administration/requests.html", {"page": listing.page(finding.everybody())})
    waiting_first = Request.objects.order_by(F("completed_at").desc(nulls_first=True), "asked_at")
    asked = listing.paginate(waiting_first.select_related("platform"))
    people = Person.objects.in_bulk([each.person_id for each in asked])
    context = {
        "page": asked,
        "rows": [(progress, people.get(progress.request.person_id)) for progress in progress_of(asked)],
        "expiring": ExpiryWarning.objects.count(),
        "warning_days": WARNING.days,
        "sends_email": settings.SAMEFACE_SENDS_EMAIL,
        "account": account_of(request),
    }
    return render(request, "administration/requests.html", context)


@administrator_required
@require_POST
def approve(request: Any, request_id: UUID) -> HttpResponse:
    asked = erasure.approve(get_object_or_404(Request, pk=request_id), request.user)
    _say_how_it_went(request, asked)
    return redirect("administration:requests")


@administrator_required
def person(request: Any, person_id: int) -> HttpResponse:
    person = get_object_or_404(finding.everybody(), pk=person_id)
    # A form for each, so that a ticked box confirms only the action beside it.
    sent = {request.POST.get("kind"): request.POST}
    forms = {kind.value: ConfirmForm(sent.get(kind), auto_id=f"{kind}_%s") for kind in Request.Kind}
    for kind, form in forms.items():
        if form.is_valid():
            _say_how_it_went(request, erasure.ask(person, Request.Kind(kind), request.user))
            return redirect("administration:requests")
    context = {
        "person": person,
        "accounts": list(accounts_of(person)),
        "held": holds_on(person, Strength.HOLD_UNTIL_WARNED, erasing=True),
        "inventory": inventory(person, own=False),
        "forms": forms,
    }
    return render(request, "administration/person.html", context)


@administrator_required
@require_POST
def export_person(request: Any, person_id: int) -> HttpResponse:
    """Without faces, which being an administrator gives no right to see."""
    person = get_object_or_404(finding.everybody(), pk=person_id)
    return download(f"sameface-person-{person.pk}", "zip", export(person, request.user, faces=False))


def _say_how_it_went(request: HttpRequest, asked: Request) -> None:
    [progress] = progress_of([asked])
    level = messages.SUCCESS if asked.completed_at else messages.INFO
    messages.add_message(request, level, f"{progress.state.label}. {progress.erased}")
