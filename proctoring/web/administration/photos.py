"""An administrator imports official photos. No face is shown here."""

from django.db import transaction
from django.db.models import Case, Count, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from proctoring.enrolment.importing import Outcome, begin_import, tally
from proctoring.enrolment.models import PhotoImport
from proctoring.enrolment.tables import BadFile
from proctoring.enrolment.tasks import work_through
from proctoring.people.models import Platform
from proctoring.web import lists
from proctoring.web.administration.photo_forms import UploadForm
from proctoring.web.pages import account_of, administrator_required


@administrator_required
def upload(request: HttpRequest, platform_id: int) -> HttpResponse:
    platform, account = get_object_or_404(Platform, pk=platform_id), account_of(request)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            job = begin_import(platform, form.members(), form.cleaned_data["roster"], account)
        except BadFile as error:
            form.add_error(None, _("Nothing was imported. %s") % error)
        else:
            transaction.on_commit(lambda: work_through(job), robust=True)
            return redirect("administration:import", job.pk)
    refused = Count("rows", filter=Q(rows__outcome=Outcome.REFUSED))
    jobs = platform.photo_imports.annotate(total=Count("rows"), refused=refused).order_by("-pk")
    context = {"platform": platform, "form": form, "page": lists.Listing(request).page(jobs)}
    return render(request, "administration/photos.html", context)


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
