"""An administrator sets a platform's periods, its notice and its mode."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from proctoring.enrolment.consent import consenting
from proctoring.enrolment.models import Notice
from proctoring.people.models import Platform
from proctoring.privacy.models import WARNING, PrivacySettings
from proctoring.privacy.notice_text import default_opening, opening
from proctoring.web.pages import administrator_required
from proctoring.web.privacy_forms import ConfirmForm, PeriodsForm, WordsForm
from proctoring.workflows.consent import notice_in_force
from proctoring.workflows.platform_settings import InUse, save_privacy_settings, set_presence_only


@administrator_required
def platforms(request: HttpRequest) -> HttpResponse:
    every = list(Platform.objects.order_by("name"))
    if len(every) == 1:
        return redirect("administration:privacy", every[0].pk)
    return render(request, "administration/privacy_platforms.html", {"platforms": every})


@administrator_required
def platform(request: Any, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    before, privacy = notice_in_force(platform), PrivacySettings.of(platform.pk)
    sent = {request.POST.get("change"): request.POST}
    periods = PeriodsForm(sent.get("privacy"), instance=privacy)
    words = WordsForm(sent.get("privacy"), initial={"own_words": opening(platform)})
    mode = ConfirmForm(sent.get("presence-only"))
    after: Notice | None = None
    try:
        if periods.is_valid() and words.is_valid():
            written = words.cleaned_data["own_words"]
            privacy.own_words = "" if written == default_opening(platform) else written
            after = save_privacy_settings(privacy, request.user, periods.changes())
        elif mode.is_valid() or "recognition" in sent:
            after = set_presence_only(platform, mode.is_bound, request.user)
    except InUse as error:
        messages.error(request, str(error))
    if after:
        _say_saved(request, before, after)
        return redirect("administration:privacy", platform.pk)
    context = {
        "platform": platform,
        "periods": periods,
        "words": words,
        "mode": mode,
        "faulty": [field for form in (words, periods, mode) for field in form if field.errors],
        "warning_days": WARNING.days,
        "notices": platform.notices.order_by("-version"),
        "agreed": consenting(platform).count(),
        "own_words": privacy.own_words,
    }
    return render(request, "administration/privacy.html", context)


def _say_saved(request: HttpRequest, before: Notice, after: Notice) -> None:
    republished = _("Saved. Version %(version)d of the notice is in force, and everybody will be asked again.")
    messages.success(request, _("Saved.") if before == after else republished % {"version": after.version})
