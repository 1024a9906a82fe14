"""An administrator sets a platform's periods, its notice and its mode."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from proctoring.enrolment.consent import consenting, notice_in_force
from proctoring.enrolment.models import Notice
from proctoring.people.models import Platform
from proctoring.people.pages import administrator_required
from proctoring.privacy.forms import ConfirmForm, PeriodsForm, WordsForm
from proctoring.privacy.models import WARNING, Terms
from proctoring.privacy.notice_text import default_opening, opening
from proctoring.privacy.platform_settings import InUse, save_terms, set_presence_only


@administrator_required
def platforms(request: HttpRequest) -> HttpResponse:
    every = list(Platform.objects.order_by("name"))
    if len(every) == 1:
        return redirect("privacy:platform", every[0].pk)
    return render(request, "privacy/platforms.html", {"platforms": every})


@administrator_required
def platform(request: Any, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    before, terms = notice_in_force(platform), Terms.of(platform.pk)
    sent = {request.POST.get("change"): request.POST}
    periods = PeriodsForm(sent.get("terms"), instance=terms)
    words = WordsForm(sent.get("terms"), initial={"own_words": opening(platform)})
    mode = ConfirmForm(sent.get("presence-only"))
    after: Notice | None = None
    try:
        if periods.is_valid() and words.is_valid():
            written = words.cleaned_data["own_words"]
            terms.own_words = "" if written == default_opening(platform) else written
            after = save_terms(terms, request.user, periods.changes())
        elif mode.is_valid() or "recognition" in sent:
            after = set_presence_only(platform, mode.is_bound, request.user)
    except InUse as error:
        messages.error(request, str(error))
    if after:
        _say_saved(request, before, after)
        return redirect("privacy:platform", platform.pk)
    context = {
        "platform": platform,
        "periods": periods,
        "words": words,
        "mode": mode,
        "faulty": [field for form in (words, periods, mode) for field in form if field.errors],
        "warning_days": WARNING.days,
        "notices": platform.notices.order_by("-version"),
        "agreed": consenting(platform).count(),
        "own_words": terms.own_words,
    }
    return render(request, "privacy/platform.html", context)


def _say_saved(request: HttpRequest, before: Notice, after: Notice) -> None:
    republished = _("Saved. Version %(version)d of the notice is in force, and everybody will be asked again.")
    messages.success(request, _("Saved.") if before == after else republished % {"version": after.version})
