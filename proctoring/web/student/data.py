"""Anybody's own data: what is kept, their consent, and export and erasure."""

import json
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from proctoring.enrolment import consent
from proctoring.enrolment.models import Consent
from proctoring.people.accounts import accounts_of
from proctoring.people.visitors import visitor_of
from proctoring.privacy import receipts
from proctoring.privacy.export import export, inventory
from proctoring.privacy.holds import holds_on
from proctoring.privacy.models import Request
from proctoring.privacy.progress import progress_of
from proctoring.vault.rules import Strength
from proctoring.web.downloads import download
from proctoring.web.forms import ConfirmForm
from proctoring.web.pages import own_person
from proctoring.workflows import erasure
from proctoring.workflows.consent import answer_notice, notice_in_force, wording_of


@never_cache
def your_data(request: HttpRequest) -> HttpResponse:
    person = own_person(request)
    latest, notice = consent.latest_answer(person), notice_in_force(person.platform)
    given = latest is not None and latest.answer == Consent.Answer.GIVEN
    asked = Request.objects.filter(person__in=accounts_of(person)).order_by("-asked_at")[:10]
    context = {
        "latest": latest,
        "wording": wording_of(notice),
        "given": given,
        "agreed_to": latest.wording if latest and given else None,
        "outdated": given and latest is not None and latest.notice_id != notice.pk,
        "inventory": inventory(person, own=True),
        "requests": progress_of(asked),
    }
    return render(request, "student/data.html", context)


@require_POST
def agree(request: HttpRequest) -> HttpResponse:
    person = own_person(request)
    notice = notice_in_force(person.platform)
    read = next((it for it in notice.wordings.defer("text") if str(it.pk) == request.POST.get("wording")), None)
    if read is None:
        messages.warning(request, _("The notice changed while you were reading. Please read it again."))
    elif not consent.has_consented(person):
        answer_notice(person, notice, given=True, wording=read)
        messages.success(request, _("You have agreed to the notice."))
    return redirect("student:data")


@never_cache
def withdraw(request: HttpRequest) -> HttpResponse:
    person = own_person(request)
    latest = consent.latest_answer(person)
    if latest is None or latest.answer != Consent.Answer.GIVEN:
        return redirect("student:data")
    if request.method != "POST":
        return render(request, "student/withdraw.html", {"held": holds_on(person, Strength.OWN_REQUEST, erasing=False)})
    erasure.ask(person, Request.Kind.WITHDRAWAL, person)
    messages.success(request, _("Your consent is withdrawn."))
    return redirect("student:data")


@require_POST
def export_own(request: HttpRequest) -> HttpResponse:
    person = own_person(request)
    return download("sameface-data", "zip", export(person, person))


@never_cache
def erase(request: HttpRequest) -> HttpResponse:
    person = own_person(request)
    form = ConfirmForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        held = holds_on(person, Strength.OWN_REQUEST, erasing=True)
        return render(request, "student/erase.html", {"form": form, "held": held})
    asked = erasure.ask(person, Request.Kind.ERASURE, person)
    if asked.completed_at:
        request.session.flush()
    return redirect("student:receipt", asked.pk)


@never_cache
def receipt(request: HttpRequest, request_id: UUID) -> HttpResponse:
    """Open to whoever has its address, because it names nobody, and its owner may have no account left.

    What is held and kept is shown only to its owner.
    """
    asked = get_object_or_404(Request, pk=request_id)
    if "download" in request.GET:
        return download(f"receipt-{asked.pk}", "json", json.dumps(receipts.describe(asked), indent=2))
    person, visitor = asked.requester, visitor_of(request)
    context = {"asked": asked, "progress": progress_of([asked])[0], "has_account": person is not None}
    if person and visitor.person and not visitor.acting and visitor.person in accounts_of(person):
        context["inventory"] = inventory(person, own=True)
    return render(request, "student/receipt.html", context)
