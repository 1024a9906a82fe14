from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from proctoring.people.models import Person
from proctoring.people.visitors import Right, visitor_of
from proctoring.review.tokens import make_token, revoke_token
from proctoring.web.pages import person_of
from proctoring.web.review.forms import TokenForm


@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    person, visitor = _holder(request), visitor_of(request)
    courses = visitor.courses(Right.SEE_RESULTS).order_by("title")
    form = TokenForm(request.POST or None, courses, visitor.has(Right.DECIDE))
    secret = make_token(person, visitor, **form.cleaned_data) if form.is_valid() else ""
    context = {
        "form": form,
        "secret": secret,
        "site": settings.SAMEFACE_URL,
        "tokens": person.api_tokens.filter(expires_at__gt=timezone.now()).select_related("course").order_by("-pk"),
    }
    return render(request, "review/tokens.html", context, status=400 if form.errors else 200)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(get_object_or_404(_holder(request).api_tokens, pk=token_id))
    messages.success(request, _("That token no longer works."))
    return redirect("review:tokens")


def _holder(request: HttpRequest) -> Person:
    person, visitor = person_of(request), visitor_of(request)
    if visitor.acting or not visitor.has(Right.SEE_RESULTS):
        raise PermissionDenied
    return person
