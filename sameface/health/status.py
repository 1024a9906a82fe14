from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from proctoring.attempts.models import Outage, Sitting
from proctoring.attempts.timeline import moment_of
from proctoring.languages.times import length
from proctoring.people.models import Platform
from proctoring.web.pages import administrator_required
from sameface.health.diagnosis import examine_the_service
from sameface.health.jobs import periodic_jobs

OUTAGES_SINCE = timedelta(days=30)


@administrator_required
def status(request: HttpRequest) -> HttpResponse:
    findings = sorted(examine_the_service(), key=lambda finding: not finding.remedy)
    outages = Outage.objects.filter(end__gt=int((timezone.now() - OUTAGES_SINCE).timestamp()))
    context = {
        "findings": findings,
        "faults": sum(bool(finding.remedy) for finding in findings),
        "sittings": Sitting.objects.filter(closed_at=None).count(),
        "platforms": Platform.objects.count(),
        "jobs": periodic_jobs(),
        "embedded": settings.SAMEFACE_EMBEDDED,  # its jobs stop whenever the demo does, which is no fault
        "outage_count": outages.count(),
        "outages": [
            {"start": moment_of(each.start), "length": length(each.end - each.start), "of": each.platform}
            for each in outages.select_related("platform").order_by("-end")[:10]
        ],
    }
    return render(request, "health/status.html", context)
