"""A platform's settings, on one page. The button that sends a form names it in `change`."""

from copy import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from proctoring.audit.changes import changes_in
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.consent import consenting
from proctoring.enrolment.models import ProfileLookup
from proctoring.people.models import Branding, Platform
from proctoring.privacy.models import WARNING, PrivacySettings
from proctoring.rooms.switches import switches_of
from proctoring.web.administration.forms import (
    BrandingForm,
    ClaimForm,
    ExamDefaultsForm,
    IdentityForm,
    OpeningsForm,
    PlatformForm,
    PrivacyForm,
    SwitchesForm,
)
from proctoring.web.forms import ConfirmForm
from proctoring.web.pages import account_of, administrator_required
from proctoring.workflows import exam_settings, platform_settings
from proctoring.workflows.consent import notice_in_force


@administrator_required
def change_platform(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform, change = get_object_or_404(Platform, pk=platform_id), request.POST.get("change", "")
    before, sent = notice_in_force(platform), {change: request.POST}
    # A model form writes even refused values to its instance, so each has a copy.
    sections: dict[str, Any] = {
        "site": PlatformForm(sent.get("site"), instance=copy(platform)),
        "look": BrandingForm(sent.get("look"), request.FILES or None, instance=Branding.of(platform.pk)),
        "exams": ExamDefaultsForm(sent.get("exams"), platform),
        "numbers": ClaimForm(sent.get("numbers"), instance=copy(platform)),
        "identity": IdentityForm(sent.get("identity"), instance=copy(platform)),
        "privacy": PrivacyForm(sent.get("privacy"), instance=PrivacySettings.of(platform.pk)),
        "openings": OpeningsForm(sent.get("openings"), PrivacySettings.of(platform.pk)),
        "searches": SwitchesForm(sent.get("searches"), instance=switches_of(platform)),
        "presence_only": ConfirmForm(sent.get("presence_only")),
        "recognition": forms.Form(sent.get("recognition")),
    }
    form = sections.get(change)
    if form is not None and form.is_valid():
        try:
            _save(change, form, platform, account_of(request))
        except platform_settings.InUse as error:
            form.add_error(None, str(error))
        else:
            after = notice_in_force(Platform.objects.get(pk=platform.pk))
            republished = _("Saved. Version %d of the notice is in force, and everybody will be asked again.")
            messages.success(request, _("Saved.") if before == after else republished % after.version)
            return redirect(request.path)
    asked = ProfileLookup.objects.filter(person__platform=platform).exclude(outcome="")
    lookups = asked.values_list("outcome").annotate(Count("pk")).order_by("outcome")
    context = {
        "platform": platform,
        "form": form,
        "persons": platform.persons.aggregate(all=Count("pk"), numbered=Count("pk", filter=~Q(student_number=""))),
        "photos": platform.official_photos.filter(current=True, account=None).count(),
        "profiles": [(ProfileLookup.Outcome(outcome).label, count) for outcome, count in lookups],
        "warning_days": WARNING.days,
        "notices": platform.notices.order_by("-version").prefetch_related("wordings"),
        "agreed": consenting(platform).count(),
        "own_words": sections["privacy"].instance.own_words,
    }
    return render(request, "administration/platform.html", context | sections)


def _save(change: str, form: Any, platform: Platform, administrator: User) -> None:
    if change == "privacy":
        platform_settings.save_privacy_settings(form.instance, administrator, form.changes())
    elif change == "openings":
        platform_settings.set_openings(platform, administrator, form.openings())
    elif change == "look":
        platform_settings.set_branding(platform, administrator, **form.chosen())
    elif change == "exams":
        exam_settings.set_defaults(platform, administrator, form.cleaned_data, form.cleaned_data.pop("locked"))
    elif change == "identity":
        platform_settings.set_identity_sources(platform, administrator, **form.cleaned_data)
    elif change == "searches":
        platform_settings.set_switches(platform, administrator, **form.cleaned_data)
    elif change in {"presence_only", "recognition"}:
        platform_settings.set_presence_only(platform, change == "presence_only", administrator)
    elif form.changed_data:
        form.instance.save(update_fields=form.changed_data)
        record(administrator, Action.CHANGED_SETTINGS, form.instance, platform=platform, changes=changes_in(form))
