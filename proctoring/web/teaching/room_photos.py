"""Uploading photos of the room, and correcting their names."""

from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST
from kombu.exceptions import OperationalError

from proctoring.people.visitors import visitor_of
from proctoring.recognition.vision.images import MAX_PHOTO_BYTES
from proctoring.rooms import tasks
from proctoring.rooms.models import Meeting, RoomPhoto
from proctoring.rooms.photos import add_photo, drafts_of, give_up, record_photo
from proctoring.rooms.register import own_accounts, students_of
from proctoring.rooms.switches import switches_of
from proctoring.web.faces import serve_face
from proctoring.web.pages import person_of
from proctoring.web.teaching.meetings import meeting_for, people_for
from proctoring.web.teaching.room_forms import NamesForm

MOST_DRAFTS = 20

_sender = ThreadPoolExecutor(1, thread_name_prefix="room-photos")
"""When embedded, the thread that sends a task does its work, and each such thread loads an engine of its own."""


def _meeting_for(request: HttpRequest, meeting_id: UUID) -> Meeting:
    meeting = meeting_for(request, meeting_id)
    if visitor_of(request).acting:
        raise PermissionDenied(_("You are viewing as another user, so no face is shown. Log in as yourself."))
    if not switches_of(meeting.course.platform).room_photos:
        raise PermissionDenied(_("Your administrator has not switched on attendance from photos."))
    return meeting


@require_POST
def upload(request: HttpRequest, meeting_id: UUID) -> HttpResponse:
    meeting, person = _meeting_for(request, meeting_id), person_of(request)
    uploads = request.FILES.getlist("photos")
    if not 0 < len(uploads) <= MOST_DRAFTS - drafts_of(person).filter(meeting=meeting).count():
        limit = _("Choose at least one photo. At most %(most)d can wait to be checked at a time.")
        messages.error(request, limit % {"most": MOST_DRAFTS})
        return redirect("teaching:register", meeting.pk)
    for file in uploads:
        if (file.size or 0) > MAX_PHOTO_BYTES:
            limit = _("%(name)s is larger than %(most)d MB.")
            messages.error(request, limit % {"name": file.name, "most": MAX_PHOTO_BYTES >> 20})
            continue
        photo = add_photo(meeting, person, file.name or "", file.read())
        try:
            _sender.submit(tasks.label_photo.apply_async, (str(photo.pk),), retry=False).result()
        except OperationalError:
            give_up(photo)
    return _next_draft(request, meeting)


def check(request: HttpRequest, meeting_id: UUID, photo_id: UUID) -> HttpResponse:
    meeting = _meeting_for(request, meeting_id)
    photo = get_object_or_404(drafts_of(person_of(request)), meeting=meeting, pk=photo_id)
    if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        return JsonResponse({"state": photo.state})
    if "discard" in request.POST:
        photo.delete()
        return _next_draft(request, meeting)
    sightings = list(photo.sightings.order_by("pk"))
    own = own_accounts(photo.uploaded_by)
    students = list((students_of(meeting.course) & people_for(request, meeting.course)).order_by("name"))
    others = [student for student in students if student.pk not in own]
    form = NamesForm(sightings, others, request.POST if request.method == "POST" else None)
    if photo.state == RoomPhoto.State.LABELLED and form.is_valid():
        record_photo(photo, form.names)
        done = ngettext(
            "%(count)d student is recorded as present, and the photo is deleted.",
            "%(count)d students are recorded as present, and the photo is deleted.",
            len(form.names),
        )
        messages.success(request, done % {"count": len(form.names)})
        return _next_draft(request, meeting)
    faces = [{"box": sighting.box, "field": field} for sighting, field in zip(sightings, form, strict=True)]
    context = {"meeting": meeting, "photo": photo, "form": form, "faces": faces, "text_size": photo.width // 70 + 1}
    context["unknown"] = sum(each.person_id not in form.labels for each in sightings)
    return render(request, "teaching/room_photo.html", context | {"is_student": len(others) < len(students)})


def image(request: HttpRequest, meeting_id: UUID, photo_id: UUID) -> HttpResponse:
    meeting = _meeting_for(request, meeting_id)
    photo = get_object_or_404(drafts_of(person_of(request)), meeting=meeting, pk=photo_id)
    if photo.state != RoomPhoto.State.LABELLED:
        raise Http404
    return serve_face(photo.image, person_of(request), meeting, None, gettext_lazy("Photo of the room"))


def _next_draft(request: HttpRequest, meeting: Meeting) -> HttpResponse:
    photo = drafts_of(person_of(request)).filter(meeting=meeting).first()
    return redirect("teaching:photo", meeting.pk, photo.pk) if photo else redirect("teaching:register", meeting.pk)
