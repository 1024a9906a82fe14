"""A student's own enrolment."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Enrolment
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.people.visitors import visitor_of
from proctoring.web.faces import show_face
from proctoring.web.pages import person_of
from proctoring.workflows.rulings import ask_to_enrol_again


def own(request: HttpRequest) -> HttpResponse:
    person = _in_person(request)
    if request.method == "POST":
        ask_to_enrol_again(person)
        return redirect("student:enrolment")
    last = Enrolment.objects.filter(person=person.same_as_id or person.pk).defer("gallery").order_by("pk").last()
    is_exempt = accounts_of(person).filter(accommodations__allowance="no_biometrics").exists()
    context = {"enrolment": usable_enrolment(person), "last": last, "is_exempt": is_exempt}
    return render(request, "student/enrolment.html", context)


def picture(request: HttpRequest) -> HttpResponse:
    person = _in_person(request)
    if (enrolment := usable_enrolment(person)) is None:
        raise Http404
    return show_face(request, enrolment.portrait, enrolment, person)


def _in_person(request: HttpRequest) -> Person:
    if not visitor_of(request).is_really(person := person_of(request)):
        raise PermissionDenied(_("You are viewing as another user. Only the student can see their enrolment."))
    return person
