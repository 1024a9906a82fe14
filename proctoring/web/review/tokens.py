from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from proctoring import access
from proctoring.people.visitors import Right
from proctoring.review.tokens import make_token, revoke_token
from proctoring.web import lists
from proctoring.web.pages import own_person, staff_of
from proctoring.web.review.forms import TokenForm


@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    person, visitor = own_person(request), staff_of(request, Right.SEE_RESULTS)
    courses = access.courses(visitor, Right.SEE_RESULTS).order_by("title")
    form = TokenForm(request.POST or None, courses, visitor.has(Right.DECIDE))
    secret = make_token(person, visitor, **form.cleaned_data) if form.is_valid() else ""
    live = person.api_tokens.filter(expires_at__gt=timezone.now()).select_related("course").order_by("-pk")
    context = {
        "form": form,
        "secret": secret,
        "site": settings.SAMEFACE_URL,
        "page": lists.Listing(request, lists.search(_("Token or course"), "name", "course__title")).page(live),
    }
    return render(request, "review/tokens.html", context, status=400 if form.errors else 200)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    staff_of(request, Right.SEE_RESULTS)
    revoke_token(get_object_or_404(own_person(request).api_tokens, pk=token_id))
    messages.success(request, _("That token no longer works."))
    return redirect("review:tokens")
