"""Linking one person's two accounts."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Person
from proctoring.people.visitors import Right, visitor_of
from proctoring.web.pages import person_of
from proctoring.workflows.rulings import NotDone, link_accounts, throughout_platform, unlink_account

MOST_FOUND = 30


def accounts(request: HttpRequest) -> HttpResponse:
    """A link holds in every course, so it takes an officer of the whole platform."""
    if not throughout_platform(visitor_of(request), Right.DECIDE):
        raise PermissionDenied
    persons = person_of(request).platform.persons.all()
    if request.method == "POST":
        try:
            _change(request, persons)
        except forms.ValidationError:
            messages.error(request, _("Choose a main account and a second account."))
        except NotDone as reason:
            messages.error(request, str(reason))
        return redirect(request.get_full_path())

    sought, matching = request.GET.get("q", "").replace("\0", ""), Q(pk=None)
    for term in filter(None, map(str.strip, sought.split(",")[:4])):
        matching |= Q(name__icontains=term) | Q(student_number__iexact=term) | Q(email__iexact=term)
    enrolled = Exists(Enrolment.objects.filter(person=OuterRef("pk"), current=True))
    linked = persons.exclude(same_as=None).select_related("same_as").order_by("name", "pk")
    context = {
        "sought": sought,
        "found": persons.filter(matching, same_as=None).annotate(enrolled=enrolled).order_by("name", "pk")[:MOST_FOUND],
        "page": Paginator(linked, 50).get_page(request.GET.get("page")),
    }
    return render(request, "review/accounts.html", context)


def _change(request: HttpRequest, persons: QuerySet[Person]) -> None:
    def chosen(name: str) -> Person:
        person: Person = forms.ModelChoiceField(persons).clean(request.POST.get(name))
        return person

    if "unlink" in request.POST:
        unlink_account(person_of(request), chosen("unlink"))
        messages.success(request, _("The accounts are no longer linked."))
    else:
        link_accounts(person_of(request), chosen("main"), chosen("other"))
        messages.success(request, _("The accounts are linked. Both now use the main account’s enrolment."))
