"""The code on the room's screen."""

import time
from uuid import UUID

import segno
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proctoring.rooms import scans
from proctoring.rooms.models import Meeting
from proctoring.web.teaching.meetings import meeting_for, people_for


def code(request: HttpRequest, meeting_id: UUID) -> HttpResponse:
    meeting = meeting_for(request, meeting_id)
    if meeting.course.platform.presence_only:
        messages.warning(request, _("This platform recognises no faces, so there is no check-in by phone."))
        return redirect("teaching:register", meeting.pk)
    this = Meeting.objects.filter(pk=meeting.pk)
    if "close" in request.POST:
        this.update(check_in_until=None)
        return redirect("teaching:register", meeting.pk)
    if request.method == "POST":
        scans.keep_open(this)
        return redirect("teaching:code", meeting.pk)
    return render(request, "teaching/code.html", {"meeting": meeting, "on_this_computer": settings.SAMEFACE_EMBEDDED})


@require_POST
def next_code(request: HttpRequest, meeting_id: UUID) -> HttpResponse:
    meeting, now = meeting_for(request, meeting_id), time.time()
    if not scans.keep_open(scans.open_meetings().filter(pk=meeting.pk)):
        return JsonResponse({"open": False})
    url = settings.SAMEFACE_URL + reverse("student:scan", args=[meeting.pk, scans.code_at(meeting.pk, now)])
    return JsonResponse(
        {
            "open": True,
            "url": url,
            "image": segno.make_qr(url, error="L").svg_data_uri(omitsize=True, light="#fff"),
            "seconds": scans.CODE_SECONDS - now % scans.CODE_SECONDS,
            "present": meeting.presences.filter(person__in=people_for(request, meeting.course)).exclude(way="").count(),
        }
    )
