"""An officer's likely pairs."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.visitors import Right, visitor_of
from proctoring.rooms.duplicates import pairs_for, rule_on
from proctoring.vault import files
from proctoring.web.pages import person_of
from proctoring.web.review.forms import RulingForm


def pairs(request: HttpRequest) -> HttpResponse:
    person_of(request)
    if not visitor_of(request).has(Right.DECIDE):
        raise Http404
    found = pairs_for(visitor_of(request)).order_by(F("ruled_at").desc(nulls_first=True), "-score", "pk")
    return render(request, "review/pairs.html", {"page": Paginator(found, 50).get_page(request.GET.get("page"))})


@transaction.atomic
def pair(request: HttpRequest, pair_id: int) -> HttpResponse:
    officer = person_of(request)
    pair = get_object_or_404(pairs_for(visitor_of(request)).select_for_update(of=["self"]), pk=pair_id)
    data = request.POST if request.method == "POST" else None
    form = RulingForm(data, initial={"ruling": pair.ruling, "reason": pair.reason})
    if form.is_valid():
        rule_on(pair, officer, **form.cleaned_data)
        messages.success(request, _("Your ruling is recorded."))
        return redirect("review:pairs")
    earlier = pair.earlier_rulings.select_related("ruled_by").order_by("-pk")
    rulings = [pair, *earlier] if pair.ruled_at else []
    context = {"pair": pair, "sides": [pair.older, pair.newer], "form": form, "rulings": rulings}
    return render(request, "review/pair.html", context)


def portrait(request: HttpRequest, pair_id: int, enrolment_id: int) -> HttpResponse:
    officer, pair = person_of(request), get_object_or_404(pairs_for(visitor_of(request)), pk=pair_id)
    enrolment = {pair.newer_id: pair.newer, pair.older_id: pair.older}.get(enrolment_id)
    if enrolment is None or not enrolment.portrait:
        raise Http404
    record(officer, Action.VIEWED_FACE, enrolment, subject=enrolment.person)
    return HttpResponse(files.read(enrolment.portrait), "image/jpeg")
