"""An administrator follows requests, and exports or erases for somebody who asked in another way."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proctoring.people.models import Person
from proctoring.people.pages import administrator_required
from proctoring.privacy import erasure, finding
from proctoring.privacy.export import export, inventory
from proctoring.privacy.forms import ConfirmForm
from proctoring.privacy.holds import Holds, holding_up
from proctoring.privacy.models import WARNING, ExpiryWarning, Request, Terms
from proctoring.privacy.views.downloads import download
from proctoring.review.access import accounts_of
from proctoring.vault.rules import Strength

MOST_FOUND = 20


@administrator_required
def requests(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").replace("\0", "").strip()
    found = finding.everybody().filter(finding.exactly(text) | Q(name__icontains=text))[:MOST_FOUND] if text else None
    waiting_first = Request.objects.order_by(F("completed_at").desc(nulls_first=True), "asked_at")
    page = Paginator(waiting_first.select_related("platform"), 25).get_page(request.GET.get("page"))
    people = Person.objects.in_bulk([asked.person_id for asked in page])
    rows = [(asked, people.get(asked.person_id), held) for asked, held in holding_up(page).items()]
    warnings = {"expiring": ExpiryWarning.objects.count(), "warning_days": WARNING.days}
    return render(request, "privacy/requests.html", {"q": text, "found": found, "page": page, "rows": rows} | warnings)


@administrator_required
@require_POST
def approve(request: Any, request_id: UUID) -> HttpResponse:
    asked = erasure.approve(get_object_or_404(Request, pk=request_id), request.user)
    _say_how_it_went(request, asked)
    return redirect("privacy:requests")


@administrator_required
def person(request: Any, person_id: int) -> HttpResponse:
    person = get_object_or_404(finding.everybody(), pk=person_id)
    form = ConfirmForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        kind = Request.Kind.WITHDRAWAL if "withdraw" in request.POST else Request.Kind.ERASURE
        _say_how_it_went(request, erasure.ask(person, kind, request.user))
        return redirect("privacy:requests")
    accounts = list(accounts_of(person))
    held = Holds(Terms.of(person.platform_id).cutoffs(), Strength.HOLD_UNTIL_WARNED).on(accounts, erasing=True)
    context = {"person": person, "accounts": accounts, "held": held, "inventory": inventory(person, own=False)}
    return render(request, "privacy/person.html", context | {"form": form})


@administrator_required
@require_POST
def export_person(request: Any, person_id: int) -> HttpResponse:
    """Without faces, which being an administrator gives no right to see."""
    person = get_object_or_404(finding.everybody(), pk=person_id)
    return download(export(person, request.user, faces=False), f"sameface-person-{person.pk}.zip", "application/zip")


def _say_how_it_went(request: HttpRequest, asked: Request) -> None:
    if asked.completed_at:
        messages.success(request, _("Done. The receipt is listed below."))
    else:
        messages.info(request, _("Some evidence is held, and goes by itself when the hold ends. The rest is erased."))
