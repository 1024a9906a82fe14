from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lti.claims import Claims, Refused
from lti.handover import hand_over, take_over
from lti.handshake import accept_launch, begin_login, forget_state, has_state_cookie
from lti.key_sets import KeysUnavailable
from lti.keys import published_signers
from lti.launching import land
from lti.models import Registration
from lti.platform_storage import StateElsewhere, fetching_page
from lti.proctoring_services import needs_no_cookie
from lti.reports import take_report
from lti.signing import key_set
from proctoring.vault.tokens import digest_of
from proctoring.web.pages import with_policy

RUSH_REQUESTS = 20
"""Requests that this process had in hand when a report came, as `sameface.pools` counts them."""


@csrf_exempt
@require_http_methods(["GET", "POST"])
def login(request: HttpRequest) -> HttpResponse:
    try:
        return begin_login(request)
    except Refused as refusal:
        return _refusal_page(request, refusal)


@csrf_exempt
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    try:
        registration, claims = accept_launch(request)
    except StateElsewhere as elsewhere:
        return fetching_page(request, elsewhere.login)
    except Refused as refusal:
        return _refusal_page(request, refusal)
    # A frame that lost the state's cookie would lose the session's too.
    response = (_land if has_state_cookie(request) or needs_no_cookie(claims) else hand_over)(
        request, registration, claims
    )
    forget_state(request, response)
    return response


@csrf_exempt
@require_POST
def window(request: HttpRequest) -> HttpResponse:
    """A browser that has used this ticket is signed in already, and is only shown the way again."""
    digest = digest_of(request.POST.get("ticket", ""))
    if url := request.session.get("handed_over", {}).get(digest):
        return redirect(url)
    try:
        response = _land(request, *take_over(request))
    except Refused as refusal:
        return _refusal_page(request, refusal)
    if "Location" in response:
        request.session["handed_over"] = {digest: response["Location"]}
    return response


@require_GET
@cache_control(max_age=300)
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse(key_set(published_signers()))


@csrf_exempt
@require_POST
def reports(request: HttpRequest) -> HttpResponse:
    ahead = request.META.get("asgi.scope", {}).get("requests_ahead", 0)
    try:
        return JsonResponse(take_report(request.POST.get("JWT", ""), in_a_rush=ahead >= RUSH_REQUESTS))
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=503 if isinstance(refusal, KeysUnavailable) else 400)


def _land(request: HttpRequest, registration: Registration, claims: Claims) -> HttpResponse:
    try:
        return land(request, registration, claims)
    except Refused as refusal:
        request.session.flush()
        return _refusal_page(request, refusal)


def _refusal_page(request: HttpRequest, refusal: Refused) -> HttpResponse:
    """Anyone may frame it: an unregistered platform's users must be able to read why."""
    page = render(request, "lti/refused.html", {"cause": str(refusal)}, status=400)
    response: HttpResponse = with_policy(page, frame_ancestors="*")
    return response
