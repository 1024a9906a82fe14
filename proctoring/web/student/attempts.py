"""A student's own attempts, reached from the LMS or by a link."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from proctoring.attempts.models import Attempt, Result
from proctoring.languages.lazily import NOTHING
from proctoring.people.visitors import visitor_of
from proctoring.review import cases, links
from proctoring.review.dossier import dossier_of
from proctoring.review.queue import in_full
from proctoring.review.visibility import is_open_to_student
from proctoring.web import lists
from proctoring.web.faces import serve_picture
from proctoring.web.pages import message_page, own_person, with_policy
from proctoring.web.review.exports import serve_case_file
from proctoring.web.student.forms import LinkForm, ReplyForm

LINK = "review_link"


@require_safe
def attempts(request: HttpRequest) -> HttpResponse:
    own = in_full(own_person(request).attempts.exclude(result=Result.NOT_STARTED)).order_by("-created_at")
    page = lists.Listing(request, lists.search(_("Exam or course"), "exam__title", "exam__course__title")).page(own)
    rows = [(attempt, cases.case_of(attempt), is_open_to_student(attempt)) for attempt in page]
    return render(request, "student/attempts.html", {"page": page, "rows": rows})


@require_safe
def attempt(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = _own(request, attempt_id)
    if not is_open_to_student(attempt):
        text = _("You can see what was recorded once the LMS has told Sameface that it ended. Try again in a minute.")
        return message_page(request, _("This attempt has not ended yet"), text)
    return _page(request, attempt)


@require_POST
def reply(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = _ended(request, attempt_id)
    form = ReplyForm(request.POST, dossier_of(attempt).episodes)
    if not form.is_valid():
        return _page(request, attempt, form, status=400)
    try:
        cases.reply(attempt_id, **form.cleaned_data, by_link=LINK in request.session)
    except cases.Conflict as conflict:
        form.add_error(None, str(conflict))
        return _page(request, _ended(request, attempt_id), form, status=409)
    messages.success(request, _("Your words are now part of the case. An integrity officer will read them."))
    return redirect("student:attempt", attempt_id)


@require_safe
def picture(request: HttpRequest, attempt_id: UUID, key: str) -> HttpResponse:
    attempt = _ended(request, attempt_id)
    return serve_picture(attempt, key, attempt.person, _how(request))


@require_safe
def case_file(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    attempt = _ended(request, attempt_id)
    return serve_case_file(attempt, attempt.person, _how(request))


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def link(request: HttpRequest) -> Any:
    form = LinkForm(request.POST or None)
    if form.is_valid():
        if found := links.find_link(form.cleaned_data["code"]):
            if not visitor_of(request).is_really(found.attempt.person):
                request.session.flush()
                request.session[LINK] = found.pk
                student = found.attempt.person
                request.session["language"] = student.chosen_language or next(iter(student.languages), "")
            return redirect("student:attempt", found.attempt_id)
        form.add_error("code", _("This link is incomplete, has expired or was replaced. Ask staff for a new one."))
    response = render(request, "student/link.html", {"form": form}, status=400 if form.errors else 200)
    return with_policy(response, frame_ancestors="'none'")


def _own(request: HttpRequest, attempt_id: UUID) -> Attempt:
    if LINK not in request.session:
        return get_object_or_404(in_full(own_person(request).attempts.all()), pk=attempt_id)
    held = links.live_links().filter(pk=request.session[LINK]).first()
    if held is None:
        raise PermissionDenied(_("Your link has expired or was replaced. Ask staff for a new one."))
    return get_object_or_404(in_full(Attempt.objects.filter(pk=held.attempt_id)), pk=attempt_id)


def _ended(request: HttpRequest, attempt_id: UUID) -> Attempt:
    attempt = _own(request, attempt_id)
    if not is_open_to_student(attempt):
        raise PermissionDenied(_("This attempt has not ended yet"))
    return attempt


def _how(request: HttpRequest) -> Promise:
    return gettext_lazy("by link") if LINK in request.session else NOTHING


def _page(request: HttpRequest, attempt: Attempt, form: ReplyForm | None = None, status: int = 200) -> HttpResponse:
    dossier = dossier_of(attempt)
    context = {
        "attempt": attempt,
        "dossier": dossier,
        "picture_route": "student:picture",
        "form": form or ReplyForm(None, dossier.episodes),
        "replies": cases.replies_open_on(attempt),
        "under_review": cases.is_under_review(attempt),
        "by_link": LINK in request.session,
    }
    return render(request, "student/attempt.html", context, status=status)
