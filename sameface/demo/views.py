"""The course, and the launches that leave from it."""

from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.core.exceptions import BadRequest, ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from lti.claims import RESOURCE_LINK
from lti.signing import key_set
from sameface.demo import tool
from sameface.demo.identity import CLIENT_ID, COURSE, User
from sameface.demo.models import PracticeQuiz
from sameface.demo.visits import COOKIE, Visit, log_in, logged_in, on_loopback, page

IN_SHELL = ("start:", "end:")
"""Begins the hint of a launch in the shell, which keeps the login's proof for a frame that has no cookie."""


def login_url(visit: Visit, hint: str) -> str:
    query = {
        "iss": tool.issuer(),
        "client_id": CLIENT_ID,
        "login_hint": visit.user.subject,
        "lti_message_hint": hint,
        "target_link_uri": f"{settings.SAMEFACE_URL}/lti/launch/",
    }
    if hint.startswith(IN_SHELL):
        query["lti_storage_target"] = "_parent"
    return f"{settings.SAMEFACE_URL}/lti/login/?{urlencode(query)}"


@on_loopback
def welcome(request: HttpRequest) -> HttpResponse:
    subject = request.POST.get("user", "")
    user = User.named(f"student-{request.POST.get('number') or 1}" if subject == "student" else subject)
    if user is None:
        return page(request, "welcome", {})
    response = redirect("practice:sameface" if user.role == "officer" else "practice:course")
    log_in(response, user)
    return response


@logged_in()
def course(request: HttpRequest, visit: Visit) -> HttpResponse:
    tool.send_reports()
    return page(request, "course", {"visit": visit, "course": COURSE, "quizzes": PracticeQuiz.objects.all()})


@require_POST
@logged_in("instructor")
def add_quiz(request: HttpRequest, visit: Visit) -> HttpResponse:
    PracticeQuiz.objects.create(title=request.POST.get("title", "").strip()[:100] or _("Untitled quiz"))
    return redirect("practice:course")


@require_POST
@logged_in("instructor")
def switch(request: HttpRequest, visit: Visit, quiz_id: int) -> HttpResponse:
    quiz = get_object_or_404(PracticeQuiz, pk=quiz_id)
    quiz.proctored = request.POST.get("proctored") == "true"
    quiz.save()
    tool.report("switched", {RESOURCE_LINK: quiz.link}, enabled=quiz.proctored)
    return redirect("practice:course")


@logged_in()
def sameface(request: HttpRequest, visit: Visit, quiz_id: int | None = None) -> HttpResponse:
    hint = f"results:{get_object_or_404(PracticeQuiz, pk=quiz_id).pk}" if quiz_id else "course"
    return page(request, "framed", {"visit": visit, "course": COURSE, "login_url": login_url(visit, hint)})


@csrf_exempt
@on_loopback
def authorise(request: HttpRequest) -> HttpResponse:
    """The platform's step of the OIDC login."""
    if request.method == "GET" and COOKIE not in request.COOKIES:
        # A browser keeps the login's cookie from a request that another site starts, but sends it when we ask again.
        return page(request, "authorise", {"action": request.path, "fields": request.GET.dict()})
    return _launch(request)


@logged_in()
def _launch(request: HttpRequest, visit: Visit) -> HttpResponse:
    asked: dict[str, Any] = (request.POST or request.GET).dict()
    expected = CLIENT_ID, f"{settings.SAMEFACE_URL}/lti/launch/", visit.user.subject
    if (asked.get("client_id"), asked.get("redirect_uri"), asked.get("login_hint")) != expected:
        raise BadRequest("This login is for another tool or another user.")
    try:
        token = tool.launch_token(visit.user, visit.session, asked["lti_message_hint"], asked["nonce"])
        fields = {"id_token": token, "state": asked["state"]}
        fields |= {"lti_storage_target": "_parent"} if asked["lti_message_hint"].startswith(IN_SHELL) else {}
    except (ObjectDoesNotExist, KeyError, ValueError) as error:
        raise BadRequest("There is nothing to launch.") from error
    return page(request, "authorise", {"action": asked["redirect_uri"], "fields": fields})


@on_loopback
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse(key_set([tool.signer()]))
