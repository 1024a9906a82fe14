"""A student's own enrolment."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from proctoring.enrolment.cards import card_is_wanted
from proctoring.enrolment.galleries import usable_enrolment
from proctoring.enrolment.models import Card, Enrolment
from proctoring.people.accounts import accounts_of
from proctoring.people.models import Person
from proctoring.web.faces import serve_face
from proctoring.web.pages import own_person
from proctoring.workflows.rulings import ask_to_enrol_again


def own(request: HttpRequest) -> HttpResponse:
    person = own_person(request)
    if request.method == "POST":
        ask_to_enrol_again(person)
        return redirect("student:enrolment")
    last = Enrolment.objects.filter(person=person.main_id).defer("gallery").order_by("pk").last()
    is_exempt = accounts_of(person).filter(accommodations__allowance="no_biometrics").exists()
    context = {"enrolment": usable_enrolment(person), "last": last, "is_exempt": is_exempt, "card": _card_of(person)}
    context["card_is_wanted"] = card_is_wanted(person) and not is_exempt
    return render(request, "student/enrolment.html", context)


def picture(request: HttpRequest) -> HttpResponse:
    person = own_person(request)
    if (enrolment := usable_enrolment(person)) is None:
        raise Http404
    return serve_face(enrolment.portrait, person, enrolment, person)


def card(request: HttpRequest) -> HttpResponse:
    person = own_person(request)
    if (shown := _card_of(person)) is None:
        raise Http404
    return serve_face(shown.picture, person, shown, person)


def _card_of(person: Person) -> Card | None:
    return Card.objects.filter(person=person.main_id, enrolment=usable_enrolment(person)).exclude(picture="").last()
