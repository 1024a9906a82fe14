"""An officer's likely pairs."""

from django.contrib import messages
from django.db import transaction
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from proctoring import access
from proctoring.people.visitors import Right, visitor_of
from proctoring.rooms.duplicates import rule_on
from proctoring.rooms.models import LikelyPair
from proctoring.web import lists
from proctoring.web.faces import serve_face
from proctoring.web.pages import person_of, staff_of, visible
from proctoring.web.review.forms import RulingForm


def pairs(request: HttpRequest) -> HttpResponse:
    found = access.likely_pairs(staff_of(request, Right.DECIDE), Right.DECIDE)
    ruling = lists.choice("ruling", _("Ruling"), LikelyPair.Ruling.choices)
    listing = lists.Listing(request, lists.person_search("older__person__", "newer__person__"), ruling)
    page = listing.page(found.order_by(F("ruled_at").desc(nulls_first=True), "-score", "pk"))
    return render(request, "review/pairs.html", {"page": page})


@transaction.atomic
def pair(request: HttpRequest, pair_id: int) -> HttpResponse:
    officer = person_of(request)
    pair = get_object_or_404(
        access.likely_pairs(visitor_of(request), Right.DECIDE).select_for_update(of=["self"]), pk=pair_id
    )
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
    pair = get_object_or_404(visible(request, access.likely_pairs, Right.DECIDE), pk=pair_id)
    enrolment = {pair.newer_id: pair.newer, pair.older_id: pair.older}.get(enrolment_id)
    if enrolment is None:
        raise Http404
    return serve_face(enrolment.portrait, person_of(request), enrolment, enrolment.person)
