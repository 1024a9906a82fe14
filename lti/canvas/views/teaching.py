"""The instructor's pages: authorising Sameface, and one switch for each quiz."""

import secrets
import time
from datetime import timedelta
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lti.addresses import our_url
from lti.canvas import quizzes as canvas_quizzes
from lti.canvas.class_list import update_members
from lti.canvas.client import Client, grant, site_of
from lti.canvas.failures import MENDED_BY_AUTHORISING, CanvasError, Failure
from lti.canvas.models import Connection, Kind, Quiz, Token
from lti.canvas.polling import reconcile
from lti.canvas.quiz_apis import OPTIONAL_SCOPES, scopes_of
from proctoring.attempts.models import Exam
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.visitors import Right, visitor_of
from proctoring.web.pages import course_for, exam_for, person_of, with_policy

PENDING = "canvas_authorising"
SECTIONS_LIFE = timedelta(minutes=10)
PATIENCE_SECONDS = 25
"""For switching many quizzes, each of which takes several requests. A proxy often gives up at 60."""


@require_GET
def quizzes(request: HttpRequest, course_id: int) -> HttpResponse:
    """A launch by staff lands here. Those who are limited to some sections need to know who is in them."""
    connection, limit = _connection(request, Right.SEE_RESULTS, course_id), visitor_of(request).limits.get(course_id)
    if limit and limit.groups:
        try:
            update_members(connection, timezone.now() - SECTIONS_LIFE)
        except CanvasError as error:
            messages.warning(request, error.failure.label)
    return _page(request, "lti/canvas/quizzes.html", connection)


@require_GET
def quiz(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.SEE_RESULTS, exam_id)
    return _page(request, "lti/canvas/quiz.html", get_object_or_404(Quiz, exam=exam).connection, exam)


@require_POST
def switch(request: HttpRequest, course_id: int, kind: str, canvas_id: int) -> HttpResponse:
    connection, on = _connection(request, Right.CHANGE_SETTINGS, course_id), request.POST.get("to") == "on"
    if kind not in Kind.values or request.POST.get("to") not in {"on", "off"} or canvas_id >= 2**63:
        raise Http404
    try:
        exam = _switch(request, connection, Kind(kind), canvas_id, on)
    except CanvasError as error:
        messages.error(request, error.failure.label)
    else:
        done = _("%(quiz)s is proctored.") if on else _("%(quiz)s is not proctored, and is as it was before Sameface.")
        messages.success(request, done % {"quiz": exam})
    return redirect("canvas:quizzes", course_id)


@require_http_methods(["GET", "POST"])
def switch_many(request: HttpRequest, course_id: int) -> HttpResponse:
    """Lists the course's quizzes that would change, and switches those that are ticked."""
    connection, on = _connection(request, Right.CHANGE_SETTINGS, course_id), request.GET.get("to") != "off"
    rows, failure = canvas_quizzes.survey(connection)
    rows = [row for row in rows if row.is_on != on or (on and row.trouble)]
    if request.method == "GET" or failure:
        context = {"course": connection.course, "rows": rows, "failure": failure, "on": on}
        return render(request, "lti/canvas/many.html", context)
    ticked, done = [row for row in rows if row.key in request.POST.getlist("quiz")], 0
    deadline = time.monotonic() + PATIENCE_SECONDS
    while ticked and time.monotonic() < deadline:
        row = ticked.pop(0)
        try:
            _switch(request, connection, row.kind, row.canvas_id, on)
            done += 1
        except CanvasError as error:
            said = _("%(quiz)s was not changed. %(why)s")
            messages.error(request, said % {"quiz": row.title, "why": error.failure.label})
    if on:
        said = ngettext("%(count)d quiz was switched on.", "%(count)d quizzes were switched on.", done)
    else:
        said = ngettext("%(count)d quiz was switched off.", "%(count)d quizzes were switched off.", done)
    messages.success(request, said % {"count": done})
    if ticked:
        messages.warning(request, _("Canvas took too long for all of them. Check the list, and switch the rest."))
        return redirect(request.get_full_path())
    return redirect("canvas:quizzes", course_id)


def _switch(request: HttpRequest, connection: Connection, kind: Kind, canvas_id: int, on: bool) -> Exam:
    with (
        person_of(request).reader().reading()
    ):  # for the link that students read, in a language that staff pages may lack
        exam = canvas_quizzes.switch(connection, kind, canvas_id, on)
    detail = lazily(lambda: _("Switched proctoring on in Canvas") if on else _("Switched proctoring off in Canvas"))
    record(person_of(request), Action.CHANGED_SETTINGS, exam, detail=detail)
    return exam


@require_POST
def compare(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.SEE_RESULTS, exam_id)
    reconcile(get_object_or_404(Quiz, exam=exam).pk)
    return redirect("canvas:quiz", exam_id)


@require_POST
def authorise(request: HttpRequest, course_id: int) -> HttpResponse:
    connection = _connection(request, Right.CHANGE_SETTINGS, course_id)
    if visitor_of(request).acting:
        raise PermissionDenied(_("You are viewing as another user. Only the teacher can authorise Sameface."))
    return _ask_canvas(request, connection, [])


def _ask_canvas(request: HttpRequest, connection: Connection, left_out: list[str]) -> HttpResponse:
    try:
        site = site_of(connection)
    except CanvasError:
        return redirect("canvas:quizzes", connection.course_id)
    state = secrets.token_urlsafe(24)
    request.session[PENDING] = [connection.course_id, state, *left_out]
    asked = {
        "client_id": site.client_id,
        "response_type": "code",
        "redirect_uri": our_url("canvas:authorised"),
        "state": state,
        "scope": " ".join(scope for scope in scopes_of(site) if scope not in left_out),
        "purpose": connection.course.title,
    }
    return redirect(f"{site.url}/login/oauth2/auth?{urlencode(asked)}")


@require_GET
def authorised(request: HttpRequest) -> HttpResponse:
    course_id, state, *left_out = request.session.pop(PENDING, [None, ""])
    if course_id is None or not constant_time_compare(state, request.GET.get("state", "")):
        raise PermissionDenied(_("This authorisation was not asked for here. Open Sameface from your course again."))
    connection = _connection(request, Right.CHANGE_SETTINGS, course_id)
    if refusal := request.GET.get("error"):
        # One scope that the key lacks refuses them all, and Canvas names it.
        lacking = [scope for scope in OPTIONAL_SCOPES if scope in request.GET.get("error_description", "")]
        if lacking and not left_out:
            return _ask_canvas(request, connection, lacking)
        declined = _("Canvas did not authorise Sameface, so nothing has changed.")
        messages.error(request, Failure.SCOPES.label if refusal == "invalid_scope" else declined)
        return redirect("canvas:quizzes", course_id)
    token = Token(connection=connection, person=person_of(request))
    try:
        exchange = {"code": request.GET.get("code", ""), "redirect_uri": our_url("canvas:authorised")}
        grant(site_of(connection), token, grant_type="authorization_code", **exchange)
        if not connection.members.filter(person=token.person, canvas_id=token.canvas_user_id).exists():
            raise CanvasError(Failure.FORBIDDEN)
        with Client(connection, token) as client:
            client.require_whole_course()
    except CanvasError as error:
        messages.error(request, error.failure.label)
    else:
        token.pk = Token.objects.filter(connection=connection).values_list("pk", flat=True).first()
        token.save()
        connection.quizzes.exclude(failure="").update(failure="", due_at=timezone.now())
        record(
            token.person,
            Action.GRANTED,
            connection.course,
            detail=gettext_lazy("Authorised Sameface to use Canvas's API"),
        )
    return redirect("canvas:quizzes", course_id)


def _connection(request: HttpRequest, right: Right, course_id: int) -> Connection:
    return get_object_or_404(Connection, course=course_for(request, right, course_id))


def _page(request: HttpRequest, template: str, connection: Connection, exam: Exam | None = None) -> HttpResponse:
    rows, failure = canvas_quizzes.survey(connection)
    failures = {failure, *(row.quiz.failure for row in rows if row.quiz and row.is_on)}
    token = Token.objects.filter(connection=connection).select_related("person").defer("access", "refresh").first()
    context = {
        "course": connection.course,
        "exam": exam,
        "rows": [row for row in rows if exam is None or row.key == exam.lms_id],
        "failure": None if failure is Failure.NO_TOKEN and not token and not rows else failure,
        "token": token,
        "needs_authorising": bool(failures & MENDED_BY_AUTHORISING),
        "may_change": visitor_of(request).may(Right.CHANGE_SETTINGS, connection.course),
    }
    # The form that authorises is redirected to Canvas, and from there perhaps to the institution's login.
    response: HttpResponse = with_policy(render(request, template, context), form_action="*")
    return response
