from django import forms
from django.contrib import messages
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from proctoring import access
from proctoring.attempts.accommodations.scopes import Need, Scope
from proctoring.attempts.models import Allowance
from proctoring.people.visitors import Right, visitor_of
from proctoring.web import lists
from proctoring.web.pages import course_for, exam_for, person_of, staff_of
from proctoring.web.teaching.forms import AccommodationFileForm, AccommodationForm
from proctoring.workflows.accommodations import accommodate, remove
from proctoring.workflows.near_matches import accept, near_matches

MOST_SUGGESTIONS = 3000


def for_platform(request: HttpRequest) -> HttpResponse:
    staff_of(request, Right.CHANGE_SETTINGS, everywhere=True)
    return _page(request, Scope(person_of(request).platform), "teaching/platform_base.html")


def for_course(request: HttpRequest, course_id: int) -> HttpResponse:
    course = course_for(request, Right.CHANGE_SETTINGS, course_id)
    return _page(request, Scope(course.platform, course), "teaching/course_base.html")


def for_exam(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.CHANGE_SETTINGS, exam_id)
    return _page(request, Scope(exam.course.platform, exam.course, exam), "teaching/exam_base.html")


def _page(request: HttpRequest, scope: Scope, base: str) -> HttpResponse:
    scope = access.accommodations(visitor_of(request), scope)
    if "remove" in request.POST or "remove_waiting" in request.POST:
        _remove(request, scope)
        return redirect(request.get_full_path())
    if "accept" in request.POST:
        _accept(request, scope)
        return redirect(request.get_full_path())
    by_hand = AccommodationForm(scope, request.POST if "by_hand" in request.POST else None)
    by_file = AccommodationFileForm(scope, *([request.POST, request.FILES] if "by_file" in request.POST else []))
    for form in (by_hand, by_file):
        if form.is_valid():
            _give(request, form.needs())
            return redirect(request.path)

    listing = lists.Listing(request, lists.person_search("person__"))
    removable = Case(When(pk__in=scope.given(), then=True), default=False)
    given = (scope.given() | scope.inherited()).annotate(removable=removable)
    given = given.select_related("person", "course", "exam").order_by("person__name", "person", "pk")
    waiting = (
        scope.waiting().filter(student_number__icontains=listing.chosen.get("q", "")).select_related("course", "exam")
    )
    context = {
        **scope.fields,
        "base": base,
        "near_matches": lists.first_page(near_matches(scope)),
        "by_hand": by_hand,
        "by_file": by_file,
        "allowances": Allowance.values,
        "students": scope.persons().order_by("name")[:MOST_SUGGESTIONS] if scope.course else [],
        "page": listing.page(given),
        "waiting": lists.first_page(waiting.order_by("student_number", "pk")),
    }
    return render(request, "teaching/accommodations.html", context)


def _give(request: HttpRequest, needs: list[Need]) -> None:
    accommodate(person_of(request), needs)
    students = {need.student for need in needs}
    saved = ngettext("Saved for %d student.", "Saved for %d students.", len(students))
    messages.success(request, saved % len(students))
    if unknown := sum(isinstance(student, str) for student in students):
        warning = ngettext(
            "%d student number is not known here yet. Check it below: it applies from the first visit.",
            "%d student numbers are not known here yet. Check them below: each applies from the first visit.",
            unknown,
        )
        messages.warning(request, warning % unknown)


def _accept(request: HttpRequest, scope: Scope) -> None:
    if match := next((each for each in near_matches(scope) if each.key == request.POST["accept"]), None):
        accept(person_of(request), match)
        messages.success(request, _("Saved for %s.") % match.person)
    else:
        messages.error(request, _("That accommodation is no longer waiting."))


def _remove(request: HttpRequest, scope: Scope) -> None:
    name, rows = ("remove", scope.given()) if "remove" in request.POST else ("remove_waiting", scope.waiting())
    try:
        remove(person_of(request), forms.ModelChoiceField(rows).clean(request.POST[name]))
    except forms.ValidationError:
        messages.error(request, _("That accommodation has already gone, or is not yours to remove."))
    else:
        messages.success(request, _("Removed. An attempt that has already begun keeps it."))
