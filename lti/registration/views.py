from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_POST

from lti.addresses import our_url
from lti.claims import Refused
from lti.models import Registration
from lti.registration import dynamic, invitations
from lti.registration.forms import ChangeForm, ManualForm
from lti.registration.records import log_registering
from lti.registration.removal import delete_platform, records_on
from lti.registration.status import steps_of
from proctoring.audit.changes import Change, changes_in
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Platform
from proctoring.web.pages import account_of, administrator_required, with_policy


@administrator_required
def platforms(request: HttpRequest) -> HttpResponse:
    listed = Platform.objects.order_by("name").prefetch_related("registrations")
    return render(request, "lti/registration/platforms.html", {"platforms": listed})


@administrator_required
def status(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    steps = steps_of(platform)
    registrations = platform.registrations.order_by("-pk").prefetch_related("deployments")
    context = {"platform": platform, "steps": steps, "ready": steps[-1].done, "registrations": registrations}
    return render(request, "lti/registration/status.html", context | {"records": records_on(platform)})


@administrator_required
@require_POST
def invite(request: HttpRequest, platform_id: int | None = None) -> HttpResponse:
    platform = _platform_if_named(platform_id)
    url, expires_at = invitations.invite(platform)
    record(account_of(request), Action.GRANTED, platform, platform=platform, detail=gettext_lazy("A registration URL"))
    return render(request, "lti/registration/invitation.html", {"url": url, "expires_at": expires_at})


@administrator_required
def manual(request: HttpRequest, platform_id: int | None = None) -> HttpResponse:
    platform = _platform_if_named(platform_id)
    form = ManualForm(request.POST or None, initial={"name": platform})
    form.fields["name"].disabled = platform is not None
    if form.is_valid():
        try:
            registration = form.save(platform)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            log_registering(account_of(request), registration, gettext_lazy("By hand"))
            return redirect("registration:status", registration.platform_id)
    ours = {name: our_url(f"lti:{name}") for name in ("launch", "login", "keys", "reports")}
    return render(request, "lti/registration/manual.html", {"form": form, "ours": ours})


@administrator_required
@require_POST
def remove(request: HttpRequest, registration_id: int) -> HttpResponse:
    registration = get_object_or_404(Registration, pk=registration_id)
    change, platform = Change(gettext_lazy("Issuer"), registration.issuer, None), registration.platform
    record(account_of(request), Action.REMOVED_REGISTRATION, registration, platform=platform, changes=[change])
    registration.delete()
    return redirect("registration:status", platform.pk)


@administrator_required
@transaction.atomic
def edit(request: HttpRequest, registration_id: int) -> HttpResponse:
    registration = get_object_or_404(Registration.objects.select_for_update(no_key=True), pk=registration_id)
    form, platform = ChangeForm(registration, request.POST or None), registration.platform
    if form.is_valid():
        try:
            form.save()
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            if changes := changes_in(form):
                account = account_of(request)
                record(account, Action.CHANGED_REGISTRATION, registration, platform=platform, changes=changes)
            messages.success(request, _("The registration is saved."))
            return redirect("registration:status", platform.pk)
    return render(request, "lti/registration/edit.html", {"form": form, "platform": platform})


@administrator_required
@require_POST
def delete(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    try:
        delete_platform(platform, account_of(request))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("registration:status", platform_id)
    messages.success(request, _("%(name)s is deleted.") % {"name": platform})
    return redirect("registration:platforms")


@require_GET
def register(request: HttpRequest, secret: str) -> HttpResponse:
    """The LMS opens this in a frame of its own page, whose origin we learn only now."""
    said = request.GET
    try:
        registration = dynamic.register(
            secret, said.get("openid_configuration", ""), said.get("registration_token", "")
        )
    except Refused as refusal:
        page = render(request, "lti/registration/outcome.html", {"cause": str(refusal)}, status=400)
    else:
        log_registering(None, registration, gettext_lazy("By a registration URL"))
        page = render(request, "lti/registration/outcome.html", {"platform": registration.platform})
    response: HttpResponse = with_policy(page, frame_ancestors="*")
    return response


def _platform_if_named(platform_id: int | None) -> Platform | None:
    return None if platform_id is None else get_object_or_404(Platform, pk=platform_id)
