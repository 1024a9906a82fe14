"""The administrator's switches."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proctoring.people.models import Platform
from proctoring.rooms.switches import switches_of
from proctoring.web.administration.forms import SwitchesForm
from proctoring.web.pages import account_of, administrator_required
from proctoring.workflows.platform_settings import set_switches


@administrator_required
def switches(request: HttpRequest) -> HttpResponse:
    forms = {platform: _form(platform) for platform in Platform.objects.order_by("name", "pk")}
    return render(request, "administration/searches.html", {"forms": forms})


@administrator_required
@require_POST
def switch(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    form = _form(platform, request.POST)
    if not form.is_valid():
        return render(request, "administration/searches.html", {"forms": {platform: form}})
    set_switches(platform, account_of(request), **form.cleaned_data)
    messages.success(request, _("Saved. Students are asked again if the notice has changed."))
    return redirect("administration:switches")


def _form(platform: Platform, data: QueryDict | None = None) -> SwitchesForm:
    return SwitchesForm(data, instance=switches_of(platform), auto_id=f"platform{platform.pk}-%s")
