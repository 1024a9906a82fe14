"""The administrator's pages: Canvas's two developer keys."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from lti.adapters.canvas import CODE, key_configuration
from lti.addresses import our_url
from lti.canvas.forms import ApiKeyForm, LtiKeyForm
from lti.canvas.models import Site
from lti.canvas.quiz_apis import UNGRADED_SCOPE, NewQuizzes, scopes_of
from lti.claims import Refused
from proctoring.people.models import Platform
from proctoring.web.pages import account_of, administrator_required

_SITES = Platform.objects.filter(registrations__product=CODE).distinct().order_by("name")


@require_GET
def configuration(request: HttpRequest) -> HttpResponse:
    return JsonResponse(key_configuration())


@administrator_required
def sites(request: HttpRequest) -> HttpResponse:
    form = LtiKeyForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect("canvas:api-key", form.save(account_of(request)).pk)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {
        "platforms": _SITES.select_related("canvas"),
        "form": form,
        "configuration_url": our_url("canvas:configuration"),
        "launch_url": our_url("lti:launch"),
    }
    return render(request, "lti/canvas/sites.html", context)


@administrator_required
def api_key(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(_SITES, pk=platform_id)
    form = ApiKeyForm(request.POST or None, platform)
    if form.is_valid():
        form.save(account_of(request))
        messages.success(request, _("The API key is saved."))
        return redirect("registration:status", platform.pk)
    context = {
        "platform": platform,
        "form": form,
        "redirect_url": our_url("canvas:authorised"),
        "scopes": [scope for scope in scopes_of(Site(has_new_quizzes=False)) if scope != UNGRADED_SCOPE],
        "ungraded_scope": UNGRADED_SCOPE,
        "new_quizzes_scopes": NewQuizzes.scopes,
    }
    return render(request, "lti/canvas/api_key.html", context)
