"""An administrator imports official photos. No face is shown here."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Case, Count, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proctoring.audit.changes import changes_in
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.enrolment.importing import Outcome, begin_import, tally
from proctoring.enrolment.models import PhotoImport
from proctoring.enrolment.tables import BadFile
from proctoring.enrolment.tasks import work_through
from proctoring.people.models import Platform
from proctoring.web import lists
from proctoring.web.administration.photo_forms import ClaimForm, UploadForm
from proctoring.web.pages import administrator_required


@administrator_required
def platforms(request: HttpRequest) -> HttpResponse:
    counted = Platform.objects.annotate(
        photos=Count("official_photos", filter=Q(official_photos__current=True))
    ).order_by("name", "pk")
    return render(request, "administration/photo_platforms.html", {"platforms": counted})


@administrator_required
def upload(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform, account = get_object_or_404(Platform, pk=platform_id), _account(request)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            job = begin_import(platform, form.members(), form.cleaned_data["roster"], account)
        except BadFile as error:
            form.add_error(None, _("Nothing was imported. %s") % error)
        else:
            transaction.on_commit(lambda: work_through(job), robust=True)
            return redirect("administration:import", job.pk)
    return _page(request, platform, form, ClaimForm(instance=platform))


@administrator_required
@require_POST
def claim(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform = get_object_or_404(Platform, pk=platform_id)
    form = ClaimForm(request.POST, instance=platform)
    if not form.is_valid():
        return _page(request, platform, UploadForm(), form)
    if form.has_changed():
        platform.save(update_fields=["student_number_claim"])
        record(_account(request), Action.CHANGED_SETTINGS, platform, platform=platform, changes=changes_in(form))
    messages.success(request, _("Saved. Each person’s number is read from this claim at their next launch."))
    return redirect("administration:photos", platform.pk)


@administrator_required
def report(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(PhotoImport, pk=job_id)
    counts = tally(job)
    trouble_first = Case(When(outcome=Outcome.REFUSED, then=0), When(outcome=Outcome.FOR_STAFF, then=1), default=2)
    search = lists.search(_("File or student number"), "file_name", "student_number")
    outcome = lists.choice("outcome", _("Outcome"), Outcome.choices)
    context = {
        "job": job,
        "counts": counts.items(),
        "total": sum(counts.values()),
        "done": sum(counts.values()) - counts.get(Outcome.PENDING, 0),
        "page": lists.Listing(request, search, outcome).page(job.rows.order_by(trouble_first, "pk")),
    }
    return render(request, "administration/photo_import.html", context)


def _account(request: HttpRequest) -> Any:
    return request.user


def _page(request: HttpRequest, platform: Platform, upload_form: UploadForm, claim_form: ClaimForm) -> HttpResponse:
    refused = Count("rows", filter=Q(rows__outcome=Outcome.REFUSED))
    context = {
        "platform": platform,
        "upload_form": upload_form,
        "claim_form": claim_form,
        "persons": platform.persons.aggregate(all=Count("pk"), numbered=Count("pk", filter=~Q(student_number=""))),
        "jobs": platform.photo_imports.annotate(total=Count("rows"), refused=refused).order_by("-pk")[:10],
    }
    return render(request, "administration/photos.html", context)
