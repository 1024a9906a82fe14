"""Enrolments that wait for staff, and each beside its official photo and ID card."""

import re

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from proctoring import access
from proctoring.enrolment.cards import STANDING
from proctoring.enrolment.models import Card, Enrolment
from proctoring.enrolment.official import namesakes, photo_of
from proctoring.people.visitors import Right, visitor_of
from proctoring.web import lists
from proctoring.web.faces import serve_face
from proctoring.web.pages import person_of
from proctoring.workflows.rulings import NotDone, Ruling, state_of

ACTIONS = {
    "confirm": (Ruling.confirm, _("The enrolment of %s is confirmed.")),
    "reject": (Ruling.reject, _("The enrolment of %s is rejected, and its attempts are open again.")),
    "another": (Ruling.ask_for_another_card, _("%s will be asked for another picture of their card.")),
    "undo": (Ruling.undo, _("The enrolment of %s is waiting again.")),
    "allow": (Ruling.allow_renewal, _("%s may now enrol again.")),
    "decline": (Ruling.decline_renewal, _("%s keeps the present enrolment.")),
}
ASKS_FOR_RENEWAL = Q(current=True, renewal_asked_at__isnull=False)


def queue(request: HttpRequest) -> HttpResponse:
    """Those that wait for staff, or all that answer a search."""
    enrolments = _in_scope(request).order_by("person__name", "person", "-pk")
    status = lists.choice("status", _("Status"), Enrolment.Status.choices)
    listing = lists.Listing(request, lists.person_search("person__"), status)
    page = listing.page((enrolments if listing.chosen else _waiting(enrolments)).prefetch_related("cards"))
    may_link = visitor_of(request).may_everywhere(Right.DECIDE)
    return render(request, "review/enrolments.html", {"page": page, "may_link": may_link, **_to_undo(request)})


def side_by_side(request: HttpRequest, enrolment_id: int) -> HttpResponse:
    enrolment = get_object_or_404(_in_scope(request), pk=enrolment_id)
    if request.method == "POST":
        return _rule(request, enrolment)
    earlier = _in_scope(request).filter(person=enrolment.person, pk__lt=enrolment.pk).exclude(portrait="")
    photo = photo_of(enrolment.person)
    comparisons = list(enrolment.comparisons.select_related("photo").order_by("photo"))
    context = {
        "enrolment": enrolment,
        "state": state_of(enrolment),
        "photo": photo,
        "matched": next((each.matched for each in comparisons if each.photo == photo), None),
        "former": [each for each in comparisons if each.photo != photo],
        "earlier": earlier.filter(pk=enrolment.predecessor_id or 0).first() or earlier.order_by("pk").last(),
        "number_is_shared": namesakes(enrolment.person).exists(),
        "cards": list(enrolment.cards.reverse()),
        "has_card": enrolment.cards.filter(STANDING).exists(),
        "next": _after(request, enrolment),
        **_to_undo(request),
    }
    return render(request, "review/enrolment.html", context)


def picture(request: HttpRequest, enrolment_id: int) -> HttpResponse:
    enrolment = get_object_or_404(_in_scope(request), pk=enrolment_id)
    return serve_face(enrolment.portrait, person_of(request), enrolment, enrolment.person)


def official_photo(request: HttpRequest, enrolment_id: int) -> HttpResponse:
    person = get_object_or_404(_in_scope(request), pk=enrolment_id).person
    if (photo := photo_of(person)) is None:
        raise Http404
    return serve_face(photo.image, person_of(request), photo, person)


def card(request: HttpRequest, enrolment_id: int, card_id: int) -> HttpResponse:
    enrolment = get_object_or_404(_in_scope(request), pk=enrolment_id)
    shown = get_object_or_404(enrolment.cards, pk=card_id)
    return serve_face(shown.picture, person_of(request), shown, enrolment.person)


def former_photo(request: HttpRequest, enrolment_id: int, photo_id: int) -> HttpResponse:
    enrolment = get_object_or_404(_in_scope(request), pk=enrolment_id)
    photo = get_object_or_404(enrolment.official_photos, pk=photo_id)
    return serve_face(photo.image, person_of(request), photo, enrolment.person)


def _rule(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    if (action := request.POST.get("action")) not in ACTIONS:
        raise BadRequest
    act, done = ACTIONS[action]
    following = enrolment.pk if action == "undo" else _after(request, enrolment)
    try:
        act(Ruling(person_of(request), enrolment.pk, request.POST.get("state", "")))
    except NotDone as reason:
        messages.error(request, str(reason))
        return redirect("review:enrolment", enrolment.pk)
    messages.success(request, done % enrolment.person)
    may_undo = action in {"confirm", "reject", "another"} and enrolment.status == Enrolment.Status.UNCONFIRMED
    query = {"after": enrolment.pk} if may_undo else None
    if following:
        return redirect(reverse("review:enrolment", args=[following], query=query))
    return redirect(reverse("review:enrolments", query=query))


def _to_undo(request: HttpRequest) -> dict[str, object]:
    after = request.GET.get("after", "")
    last = _in_scope(request).filter(pk=after).first() if re.fullmatch("[0-9]{1,18}", after) else None
    return {"last": last, "last_state": state_of(last)} if last else {}


def _in_scope(request: HttpRequest) -> QuerySet[Enrolment]:
    if not access.may_rule_on_enrolments(visitor_of(request)):
        raise PermissionDenied
    return access.enrolments(visitor_of(request))


def _waiting(enrolments: QuerySet[Enrolment]) -> QuerySet[Enrolment]:
    """The doubtful first, then those with a card to read, then those with nothing to go by. Each oldest first."""
    unconfirmed = Q(status=Enrolment.Status.UNCONFIRMED) & ~Q(portrait="")
    cards = Card.objects.filter(enrolment=OuterRef("pk"))
    unlike = Subquery(cards.filter(matched=False).order_by("score").values("score")[:1])
    ranks = (
        Q(like_predecessor=False),
        ASKS_FOR_RENEWAL,
        Q(compared_with__isnull=False),
        Exists(cards.filter(STANDING, Q(names_number=False) | Q(outlined=False))),
        Exists(cards.filter(STANDING)),
    )
    rank = Case(*(When(condition, then=place) for place, condition in enumerate(ranks)), default=len(ranks))
    return enrolments.filter(ASKS_FOR_RENEWAL | unconfirmed).order_by(unlike.asc(nulls_last=True), rank, "pk")


def _after(request: HttpRequest, enrolment: Enrolment) -> int | None:
    """The next in the queue, or for one that is not in it, the first."""
    waiting = list(_waiting(_in_scope(request)).values_list("pk", flat=True))
    return next(iter(waiting[waiting.index(enrolment.pk) + 1 :] if enrolment.pk in waiting else waiting), None)
