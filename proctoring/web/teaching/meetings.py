"""Meetings and their registers."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proctoring import access
from proctoring.audit.changes import changes_in
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.class_lists import update_class_list
from proctoring.people.models import Course, Membership, Person, Role
from proctoring.people.visitors import Right, visitor_of
from proctoring.rooms.meetings import add_meeting, change_meeting, delete_meeting
from proctoring.rooms.models import CourseLink, Meeting, Presence
from proctoring.rooms.photos import drafts_of
from proctoring.rooms.register import (
    RegisterLine,
    lines_of,
    mark_present,
    meetings_with_counts,
    own_accounts,
    strike_off,
)
from proctoring.rooms.scans import open_meetings, way_in
from proctoring.rooms.switches import switches_of
from proctoring.web import lists
from proctoring.web.pages import course_for, person_of, visible
from proctoring.web.spreadsheets import Value, spreadsheet_response
from proctoring.web.teaching.room_forms import CourseLinkForm, MeetingDetailsForm, MeetingForm

LINES_A_PAGE = 500
"""A register is one form, and turning a page would lose its ticks."""


def meeting_for(request: HttpRequest, meeting_id: UUID, right: Right = Right.ADMIT) -> Meeting:
    return get_object_or_404(visible(request, access.meetings, right).select_related("course__platform"), pk=meeting_id)


def people_for(request: HttpRequest, course: Course, right: Right = Right.ADMIT) -> QuerySet[Person]:
    return access.people(visitor_of(request), right, course)


def attendance(request: HttpRequest) -> HttpResponse:
    """A student's own record, and for staff the courses whose registers they keep."""
    person, courses = person_of(request), visible(request, access.courses, Right.ADMIT)
    if courses.exists():
        page = lists.Listing(request, lists.search(_("Course"), "title")).page(courses.order_by("title", "pk"))
        return render(request, "teaching/attendance.html", {"page": page})
    studied = Membership.objects.filter(person=person, role=Role.STUDENT).values("course")
    own = Meeting.objects.filter(Q(course__in=studied) | Q(pk__in=person.presences.values("meeting")))
    line = person.presences.filter(meeting=OuterRef("pk"))
    record = own.annotate(way=Subquery(line.values("way")), at=Subquery(line.values("at"))).select_related("course")
    # Students
    listing = lists.Listing(request, lists.search(_("Meeting or course"), "title", "course__title"))
    page = listing.page(record.order_by("-day", "-created_at"))
    return render(request, "student/attendance.html", {"page": page, "ways": Presence.Way.choices})


def meetings(request: HttpRequest, course_id: int) -> HttpResponse:
    course = course_for(request, Right.ADMIT, course_id)
    form = MeetingForm(request.POST if request.method == "POST" else None, instance=Meeting(course=course))
    if form.is_valid():
        return redirect("teaching:register", add_meeting(course, person_of(request), **form.cleaned_data).pk)
    update_class_list(course)
    held = meetings_with_counts(course, people_for(request, course)).order_by("-day", "-created_at")
    page = lists.Listing(request, lists.search(_("Meeting"), "title")).page(held)
    context = {"course": course, "form": form, "page": page}
    context["may_change"] = visitor_of(request).may(Right.CHANGE_SETTINGS, course)
    return render(request, "teaching/meetings.html", context)


def course_link(request: HttpRequest, course_id: int) -> HttpResponse:
    course = course_for(request, Right.CHANGE_SETTINGS, course_id)
    given = CourseLink.objects.filter(course=course)
    data = request.POST if request.method == "POST" else None
    form = CourseLinkForm(course.platform, data, initial={"url": way_in(course) if given else ""})
    if form.is_valid():
        CourseLink.objects.update_or_create(course=course, defaults=form.cleaned_data)
        if changes := changes_in(form):
            record(person_of(request), Action.CHANGED_SETTINGS, course, changes=changes)
        messages.success(request, _("Saved."))
        return redirect("teaching:meetings", course.pk)
    return render(request, "teaching/course_link.html", {"course": course, "form": form})


def register(request: HttpRequest, meeting_id: UUID) -> HttpResponse:
    meeting, visitor = meeting_for(request, meeting_id), visitor_of(request)
    if request.method == "POST":
        _save_ticks(request, meeting)
        return redirect(request.get_full_path())
    class_list = update_class_list(meeting.course)
    people, listing = people_for(request, meeting.course), lists.Listing(request, lists.person_search())
    lines = lines_of(meeting, people)
    context = {
        "class_list": class_list,
        "own": own_accounts(person_of(request)),
        "meeting": meeting,
        "page": listing.paginate(lines_of(meeting, listing.narrow(people)) if listing.chosen else lines, LINES_A_PAGE),
        "students": len(lines),
        "present": sum(line.present for line in lines),
        "is_open": open_meetings().filter(pk=meeting.pk).exists(),
        "takes_photos": switches_of(meeting.course.platform).room_photos,
        "drafts": drafts_of(person_of(request)).filter(meeting=meeting),
        "may_export": visitor.may(Right.SEE_RESULTS, meeting.course),
        "may_change": visitor.may(Right.CHANGE_SETTINGS, meeting.course),
    }
    return render(request, "teaching/register.html", context)


@transaction.atomic
def _save_ticks(request: HttpRequest, meeting: Meeting) -> None:
    """Only what changed on the page, so that a student who checked in meanwhile is not struck off."""
    listed = {str(line.person.pk): line.person.pk for line in lines_of(meeting, people_for(request, meeting.course))}
    was, now = (
        {listed[pk] for pk in ticked if pk in listed}
        for ticked in (request.POST.get("was", "").split(), request.POST.getlist("present"))
    )
    staff = person_of(request)
    own = own_accounts(staff)
    mark_present(meeting, now - was - own, Presence.Way.HAND, staff)
    strike_off(meeting, was - now - own, staff)
    if own & (now ^ was):
        messages.warning(request, _("The register is saved, apart from your own line. Ask a colleague to change that."))
    else:
        messages.success(request, _("The register is saved."))


def details(request: HttpRequest, meeting_id: UUID) -> HttpResponse:
    meeting = meeting_for(request, meeting_id, Right.CHANGE_SETTINGS)
    data = request.POST if request.method == "POST" else None
    form = MeetingDetailsForm(data, instance=Meeting.objects.get(pk=meeting.pk))
    if form.is_valid():
        change_meeting(meeting, person_of(request), **form.cleaned_data)
        return redirect("teaching:register", meeting.pk)
    return render(request, "teaching/meeting.html", {"meeting": meeting, "form": form})


@require_POST
def delete(request: HttpRequest, meeting_id: UUID) -> HttpResponse:
    meeting = meeting_for(request, meeting_id, Right.CHANGE_SETTINGS)
    if access.groups(visitor_of(request), Right.CHANGE_SETTINGS, meeting.course) is not None:
        raise PermissionDenied(_("This register is also that of other groups, so you cannot delete it."))
    delete_meeting(meeting, person_of(request))
    messages.success(request, _("The meeting and its register are deleted."))
    return redirect("teaching:meetings", meeting.course_id)


def export(request: HttpRequest, meeting_id: UUID, extension: str) -> HttpResponse:
    meeting = meeting_for(request, meeting_id, Right.SEE_RESULTS)
    header = ["Meeting", "Date", "Name", "Student number", "Present", "How", "Recorded", "By"]
    lines = lines_of(meeting, people_for(request, meeting.course, Right.SEE_RESULTS))
    rows = ([meeting.title, meeting.day, *_cells(line)] for line in lines)
    response = spreadsheet_response(f"{meeting.title} {meeting.day}", extension, header, rows)
    record(person_of(request), Action.EXPORTED, meeting, detail=lazily(extension.upper))
    return response


def _cells(line: RegisterLine) -> list[Value]:
    who, presence = [str(line.person), line.person.student_number], line.presence
    if presence is None or not presence.way:
        return [*who, "No", None, None, None]
    return [*who, "Yes", presence.get_way_display(), presence.at, str(presence.marked_by or "")]
