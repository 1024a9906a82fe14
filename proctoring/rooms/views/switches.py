"""The administrator's switches."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proctoring.people.models import Platform
from proctoring.people.pages import administrator_required
from proctoring.rooms.forms import SwitchesForm
from proctoring.rooms.switches import set_switches, switches_of


@administrator_required
def switches(request: HttpRequest) -> HttpResponse:
    forms = {
        platform: SwitchesForm(instance=switches_of(platform), auto_id=f"platform{platform.pk}-%s")
        for platform in Platform.objects.order_by("name", "pk")
    }
    return render(request, "rooms/switches.html", {"forms": forms})


@administrator_required
@require_POST
def switch(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform, form = get_object_or_404(Platform, pk=platform_id), SwitchesForm(request.POST)
    if form.is_valid():
        set_switches(platform, cast(User, request.user), **form.cleaned_data)
        messages.success(request, _("Saved. Students are asked again if the notice has changed."))
    return redirect("rooms:switches")
